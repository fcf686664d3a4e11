extension App {
  /// Reads the command line and runs the app. `@main` calls it.
  ///
  /// The loop gets a thread of its own, so the main actor stays free for the app's other work.
  @inlinable @MainActor public static func main() async {
    await Launcher<Self> { Program($0) }.launch()
  }
}
