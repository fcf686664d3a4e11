/// What a control's number is measured in, or what it means for its flag to be on.
public struct ControlUnit: Hashable, Sendable {
  /// What follows the number, such as "°C". It is empty for the meaning of a flag.
  public let symbol: String
  /// What is measured, such as "temperature". The words are those of Home Assistant's device classes.
  public let quantity: String?
  /// How many decimal places a reading keeps. Nil keeps them all.
  public private(set) var decimals: Int?
  /// Whether a reading is a running total, which only rises until it is reset.
  public let isTotal: Bool
  private(set) var isOfFlag: Bool = false

  /// Makes a unit that is not among those below.
  public init(_ symbol: String, quantity: String? = nil, decimals: Int? = nil, isTotal: Bool = false) {
    (self.symbol, self.quantity, self.isTotal) = (symbol, quantity, isTotal)
    self.decimals = decimals.map { min(max($0, 0), 15) }
  }

  /// Makes a meaning for a flag that is not among those below, such as "smoke".
  public init(meaning: String) {
    self.init("", quantity: meaning)
    isOfFlag = true
  }

  /// The same unit, with readings rounded to this many decimal places. Fewer places make fewer changes to report.
  public func rounded(toDecimals count: Int) -> ControlUnit {
    var unit: ControlUnit = self
    unit.decimals = min(max(count, 0), 15)
    return unit
  }

  func round(_ number: Double) -> Double {
    guard let decimals else { return number }
    let scale: Double = (0..<decimals).reduce(1) { scale, _ in scale * 10 }
    // Beyond this, a number has no digits left after the point.
    return abs(number * scale) < 0x1p52 ? (number * scale).rounded() / scale : number
  }
}

// MARK: - Numbers

extension ControlUnit {
  /// A temperature in °C. For a difference between two, use `ControlUnit("°C")`, which nothing converts.
  public static var celsius: ControlUnit { ControlUnit("°C", quantity: "temperature", decimals: 2) }
  /// A temperature in °F.
  public static var fahrenheit: ControlUnit { ControlUnit("°F", quantity: "temperature", decimals: 2) }
  /// A share from 0 to 100.
  public static var percent: ControlUnit { ControlUnit("%", decimals: 1) }
  /// The relative humidity of air, from 0 to 100.
  public static var humidity: ControlUnit { ControlUnit("%", quantity: "humidity", decimals: 1) }
  /// The moisture of soil or another material, from 0 to 100.
  public static var moisture: ControlUnit { ControlUnit("%", quantity: "moisture", decimals: 1) }
  /// A pressure in Pa.
  public static var pascals: ControlUnit { ControlUnit("Pa", quantity: "pressure", decimals: 0) }
  /// The pressure of the atmosphere in hPa.
  public static var hectopascals: ControlUnit { ControlUnit("hPa", quantity: "atmospheric_pressure", decimals: 2) }
  /// A pressure in bar.
  public static var bar: ControlUnit { ControlUnit("bar", quantity: "pressure", decimals: 3) }
  /// Light in lx.
  public static var lux: ControlUnit { ControlUnit("lx", quantity: "illuminance", decimals: 1) }
  /// Carbon dioxide in ppm.
  public static var carbonDioxide: ControlUnit { ControlUnit("ppm", quantity: "carbon_dioxide", decimals: 0) }
  /// A voltage in V.
  public static var volts: ControlUnit { ControlUnit("V", quantity: "voltage", decimals: 3) }
  /// A current in A.
  public static var amperes: ControlUnit { ControlUnit("A", quantity: "current", decimals: 3) }
  /// A power in W.
  public static var watts: ControlUnit { ControlUnit("W", quantity: "power", decimals: 2) }
  /// The total energy that a meter has counted, in kWh.
  public static var kilowattHours: ControlUnit { ControlUnit("kWh", quantity: "energy", decimals: 3, isTotal: true) }
  /// A frequency in Hz.
  public static var hertz: ControlUnit { ControlUnit("Hz", quantity: "frequency", decimals: 2) }
  /// What a tank holds, in L.
  public static var litres: ControlUnit { ControlUnit("L", quantity: "volume_storage", decimals: 2) }
  /// The total water that a meter has counted, in L.
  public static var litresUsed: ControlUnit { ControlUnit("L", quantity: "water", decimals: 2, isTotal: true) }
  /// A flow in L/min.
  public static var litresPerMinute: ControlUnit { ControlUnit("L/min", quantity: "volume_flow_rate", decimals: 2) }
  /// A length in m.
  public static var metres: ControlUnit { ControlUnit("m", quantity: "distance", decimals: 3) }
  /// A mass in kg.
  public static var kilograms: ControlUnit { ControlUnit("kg", quantity: "weight", decimals: 3) }
  /// A duration in s.
  public static var seconds: ControlUnit { ControlUnit("s", quantity: "duration", decimals: 1) }
  /// A duration in min.
  public static var minutes: ControlUnit { ControlUnit("min", quantity: "duration", decimals: 1) }
  /// A duration in h.
  public static var hours: ControlUnit { ControlUnit("h", quantity: "duration", decimals: 2) }
}

// MARK: - Flags

extension ControlUnit {
  /// A flag that is on while something is wrong.
  public static var problem: ControlUnit { ControlUnit(meaning: "problem") }
  /// A flag that is on while a motor or a job runs.
  public static var running: ControlUnit { ControlUnit(meaning: "running") }
  /// A flag that is on while a door, a lid or a vent is open.
  public static var open: ControlUnit { ControlUnit(meaning: "opening") }
  /// A flag that is on while something is wet.
  public static var wet: ControlUnit { ControlUnit(meaning: "moisture") }
  /// A flag that is on while something moves.
  public static var motion: ControlUnit { ControlUnit(meaning: "motion") }
}
