extension StringProtocol {
  /// The text without what people vary freely: letter case, spaces, hyphens and underscores.
  package var folded: String {
    // Most names are already so, and a walk by characters is slow enough to show in the time that a start takes.
    guard !utf8.allSatisfy({ $0 >= UInt8(ascii: "a") && $0 <= UInt8(ascii: "z") }) else { return String(self) }
    return lowercased().filter { !$0.isWhitespace && $0 != "-" && $0 != "_" }
  }

  /// The name of a property as a wiring file would spell it: `pulsesPerLitre` becomes `pulses-per-litre`.
  package var hyphenated: String {
    let startsWord = zip(" \(self)", self).map { ($0.isLowercase || $0.isNumber) && $1.isUppercase }
    return zip(startsWord, self).map { ($0 ? "-" : "") + $1.lowercased() }.joined()
  }

  /// The candidate that this is most likely a slip for, if any is near enough.
  package func nearest(in candidates: some Sequence<String>) -> String? {
    let mine = Array(folded.utf8)
    let scored: [(candidate: String, distance: Int)] = candidates.compactMap { candidate in
      let other = Array(candidate.folded.utf8)
      let allowed = Swift.min(Swift.max(mine.count, other.count) / 3, 3)
      guard abs(mine.count - other.count) <= Swift.max(allowed, 1), other.count <= 64 else { return nil }
      let distance = editDistance(mine, other)
      return distance <= Swift.max(allowed, 1) ? (candidate, distance) : nil
    }
    return scored.min { $0.distance < $1.distance }?.candidate
  }

  /// The text in quotes, cut short if it is too long for a message.
  package var quoted: String { "'\(count > 60 ? prefix(60) + "…" : String(self))'" }
}

extension Collection<String> {
  /// The words as a list that ends in "or".
  package var alternatives: String {
    count > 1 ? "\(dropLast().joined(separator: ", ")) or \(Array(self)[count - 1])" : joined()
  }
}

/// How many insertions, deletions, replacements and swaps of neighbours turn one word into another.
private func editDistance(_ first: [UInt8], _ second: [UInt8]) -> Int {
  var rows: [[Int]] = [Array(0...second.count)]
  for (i, letter) in first.enumerated() {
    var row = [i + 1]
    for (j, other) in second.enumerated() {
      var best = min(rows[i][j + 1] + 1, row[j] + 1, rows[i][j] + (letter == other ? 0 : 1))
      if i > 0, j > 0, letter == second[j - 1], first[i - 1] == other { best = min(best, rows[i - 1][j - 1] + 1) }
      row.append(best)
    }
    rows.append(row)
  }
  return rows[first.count][second.count]
}
