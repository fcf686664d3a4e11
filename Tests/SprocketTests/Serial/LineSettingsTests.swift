import CLinux
import Glibc
import SprocketDrivers
import SprocketLinux
import Testing

/// The settings that neither a pty nor an emulated UART can show the effect of.
@Suite struct LineSettingsTests {
  private func spec(_ change: (inout PortSpec) -> Void) -> PortSpec {
    var spec = PortSpec(name: "port", device: .path("/dev/ttyS0"))
    change(&spec)
    return spec
  }

  @Test(arguments: [
    (PortSpec.Parity.none, Int32(0)), (.even, PARENB), (.odd, PARENB | PARODD), (.space, PARENB | CMSPAR),
    (.mark, PARENB | CMSPAR | PARODD),
  ])
  func aModeBecomesExactlyItsFlags(parity: PortSpec.Parity, flags: Int32) {
    let settings = sprocket_termios(
      spec { ($0.dataBits, $0.parity, $0.stopBits, $0.dropsDTROnClose) = (7, parity, 2, false) })
    #expect(settings.control_flags == UInt32(CREAD | CLOCAL | CS7 | CSTOPB | flags))
    #expect(settings.input_flags == UInt32(parity == .none ? 0 : INPCK))
    #expect(settings.local_flags == 0 && settings.output_flags == 0 && settings.minimum_bytes == 1)
  }

  @Test func eachKindOfFlowControlSetsOnlyItsOwnFlags() {
    let (hardware, software) = (
      sprocket_termios(spec { $0.flowControl = .rtsCts }), sprocket_termios(spec { $0.flowControl = .xonXoff })
    )
    #expect(hardware.control_flags & CRTSCTS != 0 && hardware.input_flags == 0)
    #expect(software.control_flags & CRTSCTS == 0 && software.input_flags == UInt32(IXON | IXOFF))
  }

  @Test func aRateThatIsNearIsTakenAndOneThatIsNotIsRefusedInEitherDirection() {
    let wanted = sprocket_termios(spec { $0.baud = 250_000 })
    var actual = wanted
    actual.output_baud = 246_000
    #expect(wanted.complaint(about: actual) == nil)
    actual.input_baud = 9600
    #expect(wanted.complaint(about: actual) == "cannot run at 250000 baud and gave 9600; choose a 'baud' that it has")
  }

  @Test func rs485IsSetWithItsPolarityAndDelaysOrCleared() {
    var mode = PortSpec.RS485()
    (mode.isRTSHighWhileSending, mode.delayBefore, mode.delayAfter) = (false, .microseconds(1500), ms(3))
    let settings = serial_rs485(mode)
    #expect([settings.flags, settings.delay_rts_before_send, settings.delay_rts_after_send] == [0b101, 2, 3])
    #expect(serial_rs485(PortSpec.RS485()).flags == 0b011 && serial_rs485(nil).flags == 0)
  }
}
