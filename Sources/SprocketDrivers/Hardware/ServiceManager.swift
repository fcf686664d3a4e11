/// What runs the app as a service, and restarts it.
package protocol ServiceManager: AnyObject {
  /// How long it waits for a sign of life before it kills the app. Nil if it does not watch.
  var watchdogTimeout: Duration? { get }

  func tell(_ news: ServiceNews)
}

package enum ServiceNews: Equatable {
  case ready, alive, stopping
  /// One line, with no control characters.
  case status(String)
}
