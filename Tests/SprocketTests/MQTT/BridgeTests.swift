import SprocketMQTT
import SprocketTesting
import Testing

@Suite struct BridgeTests {
  struct Frame {
    var level = 0
    var mqtt = MQTTBridge.Model()
  }

  enum Event: Equatable {
    case level(Int)
    case publish(MQTTMessage)
    case mqtt(MQTTBridge.Event)
  }

  static let level = "sprocket/simulated/level"

  func makeBench(board: BoardSource? = nil, start: BenchStart = BenchStart(), filters: [String] = ["weather/#"]) throws
    -> TestBench<Frame, Event>
  {
    try TestBench(seed: Frame(), board: board, start: start) { frame, event, _ in
      if case .level(let level) = event { frame.level = level }
      if case .publish(let message) = event { frame.mqtt.publish(message) }
    } wiring: {
      Wire(MQTTBridge("home", subscribingTo: filters), model: \.mqtt, event: Event.mqtt)
      Control.number("level", \.level, in: 0...10_000, event: Event.level)
    }
  }

  @Test func theConfigComesFirstAndOnlineLast() throws {
    let bench = try makeBench()
    let broker = try bench.device(MQTTBroker.self, "home")
    #expect(
      broker.takeMessages().map(\.topic) == [
        "homeassistant/device/simulated/config", Self.level, "sprocket/simulated/status",
      ])
    #expect(bench.takeEvents() == [.mqtt(.status(.connected))])
    bench.feed("home", "\(Self.level)/set 42\n")
    #expect(bench.takeEvents() == [.level(42)] && broker.retained[Self.level] == "42")
    bench.stop()
    #expect(broker.retained["sprocket/simulated/status"] == "offline")
  }

  @Test func aStateThatChangesFastGoesOutTenTimesASecondAndEndsOnTheLatest() throws {
    let bench = try makeBench()
    let broker = try bench.device(MQTTBroker.self, "home")
    _ = broker.takeMessages()
    for level in 1...1000 {
      bench.send(.level(level))
      bench.advance(by: .milliseconds(1))
    }
    #expect(broker.takeMessages().count == 11 && broker.retained[Self.level] == "1000")
    bench.send(.level(7))
    bench.stop()
    #expect(broker.retained[Self.level] == "7")
  }

  @Test func thePausesDoubleUpToHalfAMinuteAndStartAgainAfterAGoodConnection() throws {
    let bench = try makeBench(start: BenchStart(unplugged: ["home"]))
    let broker = try bench.device(MQTTBroker.self, "home")
    func secondsUntilConnected() -> Int {
      broker.isPlugged = true
      return (1...99).first { _ in
        bench.advance(by: .seconds(1))
        return broker.isConnected
      } ?? 0
    }
    var pauses = [secondsUntilConnected()]
    for holding in [1, 1, 1, 1, 59, 60] {
      bench.advance(by: .seconds(holding))
      bench.unplug("home")
      pauses.append(secondsUntilConnected())
    }
    #expect(pauses == [2, 4, 8, 16, 30, 30, 2])
  }

  @Test func theAppHasTopicsOfItsOwn() throws {
    struct Wind: Codable, Equatable { let speed: Double }
    let bench = try makeBench(start: BenchStart(unplugged: ["home"]))
    let broker = try bench.device(MQTTBroker.self, "home")
    let news = try MQTTMessage(topic: "tank/news", json: Wind(speed: 1.5))
    bench.send(.publish(news))
    #expect(bench.takeEvents() == [.mqtt(.status(.disconnected)), .publish(news), .mqtt(.status(.unsent(1)))])

    broker.publish(#"{"speed": 4.5, "gusts": 9}"#, to: "weather/wind", retained: true)
    broker.publish("1", to: "other", retained: true)
    bench.plug("home")
    bench.advance(by: .seconds(2))
    guard case .mqtt(.received(let message))? = bench.takeEvents().last else {
      Issue.record("the retained message never came")
      return
    }
    #expect(try message.isRetained && message.json(as: Wind.self) == Wind(speed: 4.5))
    bench.send(.publish(news))
    #expect(bench.transmitted("home") == "tank/news {\"speed\":1.5}\n")
  }

  @Test(arguments: [
    ("a/+", 1, "no valid topic"), ("", 1, "no valid topic"), ("a\0", 1, "no valid"), ("a", 70_000, "over"),
  ])
  func aMessageThatCannotBeSentIsReported(topic: String, size: Int, reason: String) throws {
    let bench = try makeBench()
    bench.send(.publish(MQTTMessage(topic: topic, payload: ByteString([UInt8](repeating: 1, count: size)))))
    #expect(bench.takeEvents().last == .mqtt(.status(.unsent(1))))
    #expect(bench.log.last?.contains(reason) == true)
  }

  @Test(arguments: [("a/#/b", "no topic filter"), ("#", "own commands"), ("sprocket/+/level/+", "own commands")])
  func aBadFilterKeepsTheAppFromStarting(filter: String, reason: String) {
    #expect { _ = try makeBench(filters: [filter]) } throws: { "\($0)".contains(reason) }
  }

  @Test func aLaterVersionClearsWhatItHasDropped() throws {
    let bench = try makeBench(start: BenchStart(unplugged: ["home"]))
    let broker = try bench.device(MQTTBroker.self, "home")
    let topics = ["sprocket/simulated/old", "another/device", "sprocket/simulated/status", Self.level]
    let entities = topics.enumerated().map { #""k\#($0)": {"platform": "sensor", "state_topic": "\#($1)"}"# }
    for topic in topics { broker.publish("5", to: topic, retained: true) }
    broker.publish(
      "{\"components\": {\(entities.joined(separator: ","))}}", to: "homeassistant/device/simulated/config",
      retained: true)
    bench.plug("home")
    bench.advance(by: .seconds(2))
    #expect(broker.takeMessages().filter(\.payload.isEmpty).map(\.topic) == [topics[0]])
  }

  @Test func withNoTableTheAppRunsWithNoBroker() throws {
    let bench = try makeBench(board: .text("format = 1"))
    let message = MQTTMessage(topic: "a", payload: "b")
    bench.send(.publish(message))
    #expect(bench.takeEvents() == [.mqtt(.status(.disconnected)), .publish(message), .mqtt(.status(.unsent(1)))])
  }

  @Test(arguments: [
    ("[mqtt.hom]\nhost = 'a'", "did you mean 'home'"), ("[mqtt.home]", "lacks 'host'"),
    ("[mqtt.home]\nhost = 'a:1883'", "a port goes in 'port'"), ("[mqtt.home]\nhost = 'mqtt://a'", "alone"),
    ("[mqtt.home]\nhost = 'me:s3cret@a'", "'password-file'"), ("[mqtt.home]\nhost = 'a'\nid = 'a.b'", "hyphens"),
    ("[mqtt.home]\nhost = 'a'\nuser = 'me'\nPassword = 's3cret'", "no place for a password"),
    ("[mqtt.home]\nhost = 'a'\npassword-file = '/a'", "needs a user"),
    ("[mqtt.home]\nhost = 'a'\npasswd = 's3cret'", "unknown key 'passwd'"), ("[mqtt.home]\npassword: s3cret", ":3:"),
    ("[mqtt.home]\npassword = s3cret!", "'password-file'"), ("[mqtt]\npassword = 's3cret'", "'password-file'"),
    ("[mqtt.home]\nhost = 'a'\nurl = 'mqtt://me:s3cret@a'", "unknown key 'url'"),
    ("[mqtt]\nhome = { host = 'a:1', password = 's3cret' }", "no place for a password"),
    ("[mqtt.home]\nhost = 'a'\nca-file = '~/a'", "in full"), ("[mqtt.home]\nhost = 'a'\nkeep-alive = '1s'", "5s"),
    ("[mqtt.home]\nhost = 'a'\nca-file = '/a'\ntls = false", "'tls' is off"),
    ("[mqtt.home]\nhost = 'a'\ndiscovery = 'a/#'", "discovery prefix"),
  ])
  func aMistakeInTheTableIsNamedAndNoPasswordIsQuoted(table: String, reason: String) {
    #expect {
      _ = try makeBench(board: .text("format = 1\n\(table)"))
    } throws: {
      "\($0)".contains(reason) && !"\($0)".contains("s3cret")
    }
  }

  @Test(arguments: [("'ha/x'", ["ha/x/device/Cellar_1/config"]), ("false", [])])
  func theTableSetsTheIdAndTheDiscoveryPrefix(discovery: String, configs: [String]) throws {
    let table = "[MQTT.Home]\r\nHost = ' [::1] '\r\nID = 'Cellar_1'\r\nkeep_alive = '1 min'\r\ndiscovery = \(discovery)"
    let bench = try makeBench(board: .text("\u{FEFF}format = 1\r\n\(table)"))
    let topics = try bench.device(MQTTBroker.self, "home").retained.keys.sorted()
    #expect(topics == configs + ["sprocket/Cellar_1/level", "sprocket/Cellar_1/status"])
  }
}
