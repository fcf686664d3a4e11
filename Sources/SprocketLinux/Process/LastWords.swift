import CCrashGuard
import SprocketCore

/// Has `body` run at a crash, with its signal, once the outputs are safe. Call it once in a process.
///
/// It runs on a thread of its own while the one that crashed waits, for at most a second.
package func atCrash(_ body: @escaping @Sendable (_ signal: Int32) -> Void) throws {
  sprocket_last_words_prepare()
  try startThread {
    body(sprocket_last_words_await())
    sprocket_last_words_end()
  }
}
