// A build with a static runtime has neither framework, and must still be able to build a whole package.
#if canImport(Testing) && canImport(XCTest)
  import Testing
  import XCTest

  /// Fails the running test, whichever framework it belongs to.
  func reportFailure(_ message: String, file: StaticString, line: UInt) {
    guard Test.current != nil else { return XCTFail(message, file: file, line: line) }
    // Swift Testing wants the form of #fileID, and shows only its last part.
    let fileID = file.description.split(separator: "/").suffix(2).joined(separator: "/")
    let location = SourceLocation(
      fileID: fileID.contains("/") ? fileID : "Tests/\(fileID)", filePath: file.description, line: Int(line), column: 1)
    Issue.record(Comment(rawValue: message), sourceLocation: location)
  }
#else
  func reportFailure(_ message: String, file: StaticString, line: UInt) {
    fatalError(message, file: file, line: line)
  }
#endif
