extension ByteString: ExpressibleByStringInterpolation {
  @inlinable @inline(__always) public init(stringLiteral text: StaticString) {
    self.init()
    text.withUTF8Buffer { append(buffer: $0) }
  }

  @inlinable @inline(__always) public init(stringInterpolation: StringInterpolation) {
    self = stringInterpolation.bytes
  }

  /// What can stand between `\(` and `)` in a ``ByteString``. None of it allocates.
  public struct StringInterpolation: StringInterpolationProtocol {
    @usableFromInline var bytes: ByteString

    @inlinable @inline(__always) public init(literalCapacity: Int, interpolationCount: Int) {
      bytes = ByteString()
    }

    @inlinable @inline(__always) public mutating func appendLiteral(_ text: StaticString) {
      text.withUTF8Buffer { bytes.append(buffer: $0) }
    }

    /// Text, in UTF-8.
    public mutating func appendInterpolation(_ text: some StringProtocol) {
      bytes.append(contentsOf: text.utf8)
    }

    /// Bytes, as they are.
    public mutating func appendInterpolation(_ other: some Sequence<UInt8>) {
      bytes.append(contentsOf: other)
    }

    /// The word true or false.
    public mutating func appendInterpolation(_ flag: Bool) {
      appendLiteral(flag ? "true" : "false")
    }

    /// An integer in decimal, with zeros on the left to fill `width` digits.
    @inlinable @inline(__always)
    public mutating func appendInterpolation(_ value: some BinaryInteger, width: Int = 1) {
      guard let magnitude = UInt64(exactly: value.magnitude) else { return appendInterpolation(String(value)) }
      if value < 0 { appendLiteral("-") }
      appendDigits(magnitude, radix: 10, width: width)
    }

    /// An integer in upper-case hexadecimal, with zeros on the left to fill `width` digits.
    @inlinable public mutating func appendInterpolation(hex value: some UnsignedInteger, width: Int = 2) {
      guard let value = UInt64(exactly: value) else {
        return appendInterpolation(String(value, radix: 16, uppercase: true))
      }
      appendDigits(value, radix: 16, width: width)
    }

    /// A number rounded to `decimals` places, at most 9. One too large for that is written as Swift prints it.
    public mutating func appendInterpolation(_ value: Double, decimals: Int) {
      let places = Swift.min(Swift.max(decimals, 0), 9)
      let scale: UInt64 = (0..<places).reduce(1) { scale, _ in scale * 10 }
      guard let scaled = UInt64(exactly: (value.magnitude * Double(scale)).rounded()) else {
        return appendInterpolation(value.description)
      }
      if value < 0, scaled > 0 { appendLiteral("-") }
      appendDigits(scaled / scale, radix: 10, width: 1)
      guard places > 0 else { return }
      appendLiteral(".")
      appendDigits(scaled % scale, radix: 10, width: places)
    }

    /// Up to eight digits are gathered in one word. It is inlined so that the radix is a constant.
    @inlinable @inline(__always) mutating func appendDigits(_ value: UInt64, radix: UInt64, width: Int) {
      let limit: UInt64 = radix == 10 ? 100_000_000 : 1 << 32
      guard value < limit, width <= 8 else { return appendDigits(value, splitAt: limit, radix: radix, width: width) }
      let digits: EightDigits = radix == 10 ? EightDigits(decimal: value) : EightDigits(hexadecimal: value)
      let count: Int = Swift.max(digits.significantCount, width)
      bytes.append(lowest: count, of: digits.last(count))
    }

    @usableFromInline @inline(never)
    mutating func appendDigits(_ value: UInt64, splitAt limit: UInt64, radix: UInt64, width: Int) {
      // No number has more than three words of digits.
      for _ in stride(from: 24, to: width, by: 1) { bytes.append(UInt8(ascii: "0")) }
      appendDigits(value / limit, radix: radix, width: Swift.min(Swift.max(width, 8), 24) - 8)
      appendDigits(value % limit, radix: radix, width: 8)
    }
  }
}
