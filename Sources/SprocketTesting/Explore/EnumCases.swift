import SprocketCore

/// The names of an enum's cases, which `Mirror` does not give.
enum EnumCases {
  /// Empty for any other type, and in a build that has had its reflection stripped.
  static func all(of type: Any.Type) -> [String] { layout(of: type)?.caseNames ?? [] }

  /// The case that a value is in, however it describes itself. Nil if it is no enum.
  static func name(of value: Any) -> String? {
    func name(_ value: some Any) -> String? { enumCaseName(value).map { String(cString: $0) } }
    return layout(of: type(of: value)) == nil ? nil : _openExistential(value, do: name)
  }

  private static func layout(of type: Any.Type) -> EnumLayout? { EnumLayout(type).flatMap { $0.isOptional ? nil : $0 } }
}

/// The function of the runtime with which `print` finds a case's name.
@_silgen_name("swift_EnumCaseName") private func enumCaseName<Value>(_ value: Value) -> UnsafePointer<CChar>?
