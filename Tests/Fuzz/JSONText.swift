import SprocketJSON

/// Any bytes are refused, or are JSON that reads the same once it has been written.
@_cdecl("LLVMFuzzerTestOneInput") public func fuzz(_ start: UnsafePointer<UInt8>, _ count: Int) -> Int32 {
  guard let json = try? JSON(parsing: Array(UnsafeBufferPointer(start: start, count: count))) else { return 0 }
  precondition((try? JSON(parsing: json.utf8)) == json, "it changed on the way")
  precondition(json.utf8.allSatisfy { $0 >= 0x20 }, "a control character was written as it is")
  _ = try? json.decode([Duration?].self)
  return 0
}
