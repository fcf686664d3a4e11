/// An appliance, written as one pure function over one value.
///
/// ```swift
/// @main struct Lamp: App {
///   struct Frame { var isLit = false }
///   enum Event { case button(Button.Event) }
///
///   let seed = Frame()
///
///   func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {
///     if case .button(.pressed) = event { frame.isLit.toggle() }
///   }
///
///   var wiring: some Wiring<Frame, Event> {
///     Wire(Button("button"), event: Event.button)
///     Wire(Output("lamp"), model: \.isLit)
///   }
/// }
/// ```
public protocol App<Frame, Event>: Component {
  /// What the `[app]` table of the wiring file decodes into.
  associatedtype Settings: Decodable & Sendable = NoSettings

  /// Makes the app with its default settings.
  init()

  /// The app's settings. The keys of `[app]` replace these defaults before ``seed`` and the wiring are read.
  var settings: Settings { get set }

  /// Says which settings the app cannot work with. It runs before ``seed`` and the wiring are read, also for `--check`.
  func checkSettings(_ check: inout SettingsCheck<Settings>)

  /// The frame that the app starts from. It is rendered before any event is reduced.
  var seed: Frame { get }

  /// What `--version` prints after the program's name, and what recordings note.
  static var version: String { get }
}

extension App {
  /// An app has no version unless it gives one.
  public static var version: String { "" }

  /// An app takes any settings that decode, unless it says otherwise.
  public func checkSettings(_ check: inout SettingsCheck<Settings>) {}
}

/// The settings of an app that has none.
public struct NoSettings: Codable, Equatable, Sendable {}

extension App where Settings == NoSettings {
  /// An app has no settings unless it declares them.
  public var settings: NoSettings {
    get { NoSettings() }
    set {}
  }
}
