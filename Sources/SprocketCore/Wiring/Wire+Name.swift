extension Wire {
  /// The same wire with a name, by which tests and recordings tell it from another whose driver has the same type.
  public func named(_ name: String) -> Wire {
    var named: WireBlueprint = blueprint
    named.givenName = name
    return Wire(blueprint: named)
  }
}
