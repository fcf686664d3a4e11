import Sprocket
import SprocketBoards

/// A package's `copyright` file. The licences of the code inside its program ask that their notices go with it.
enum LicenceNotices {
  private static let ownFiles: [String] = ["LICENSE", "LICENSE.txt", "LICENSE.md", "LICENCE", "COPYING"]

  /// The app's own licence is taken from the current folder.
  static func text(for name: String) -> String {
    let sprocket = String(decoding: PackageResources.LICENSE, as: UTF8.self)
    let own = ownFiles.lazy.compactMap { try? SourceFile(reading: $0, faultKind: .other).text }.first
    let terms = sprocket.firstRange(of: "Permission is hereby").map { sprocket[$0.lowerBound...] } ?? ""
    return """
      \(own.map { "\(name) is under this licence:\n\n\($0)" } ?? "\(name) is the copyright of its authors.\n")
      It contains Sprocket, under this licence:

      \(sprocket)
      It contains toml++, under this licence:

      Copyright (c) Mark Gillard <mark.gillard@outlook.com.au>
      Copyright (c) 2008-2009 Bjoern Hoehrmann <bjoern@hoehrmann.de>

      \(terms)
      It contains the Swift runtime, copyright Apple Inc. and the Swift project
      authors, under the Apache License 2.0 with the Runtime Library Exception.
      See /usr/share/common-licenses/Apache-2.0.

      """
  }
}
