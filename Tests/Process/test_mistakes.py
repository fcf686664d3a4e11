"""Everyday mistakes in a wiring: each gets an error on its own line, which names it.

`make test` runs this with the host's Swift, and `make test-debian13` with Swift 6.0.
"""

import re
import subprocess

import pytest
from helpers import BINARIES, compiler_flags

PREAMBLE = """
import Sprocket
import SprocketModbus
struct Plain: Codable {}
struct Frame { var isLit = false, count = 0, duty = 0.0, maybe: Bool?, plain = Plain(), port = Serial.Model() }
enum Event { case button(Button.Event), step, duty(Double), child(Child.Event) }
struct Child: Component {
  enum Event { case button(Button.Event) }
  func reduce(_ frame: inout Bool, _ event: Event, _ context: Context) {}
  var wiring: some Wiring<Bool, Event> { Wire(Button("b"), event: Event.button) }
}
"""
COMPONENT = """struct Part%d: Component {
  func reduce(_ frame: inout Frame, _ event: Event, _ context: Context) {}
  var wiring: some Wiring<Frame, Event> {
    Wire(Output("before"), model: \\.isLit)
    %s
    Wire(Button("after"), event: Event.button)
  }
}
"""
OTHERS = "'event:' takes another driver's events"
MISTAKES = {
    # Events
    'Wire(Input("door"), event: Event.button)': OTHERS,
    r'Wire(Output("a"), model: \.isLit, event: Event.button)': OTHERS,
    r'Wire(Serial("s"), model: \.port, event: Event.button)': OTHERS,
    'Wire(Button("b"), event: Child.Event.button)': "cannot convert .*Child.Event",
    'Wire(Button("b"), event: .button)': "'button' expects argument of type 'Button.Event'",
    "Wire(Ticker(), event: { .step })": "the closure gets the driver's event",
    # Typos
    'Wire(Button("b"), event: Event.buton)': "no member 'buton'",
    "Wire(Ticker(), event: { _ in .stpe })": "no member 'stpe'",
    'Wire(Output("a"), model: { $0.isLti })': "no member 'isLti'",
    'Wire(Output("a"), model: { frame in let n = frame.cuont; return n > 2 })': "no member 'cuont'",
    "Wire(Ticker(), model: { $0.isLti ? .seconds(1) : nil }, event: .step)": "no member 'isLti'",
    r'Wire(Output("a"), modle: \.isLit)': "have '_:modle:', expected '_:model:'",
    r"Feedback(.change(of: \.count)) { _ in .stpe }": "no member 'stpe'",
    # Models
    r'Wire(Output("a"), model: \.count)': "'Int' .* 'Bool'",
    'Wire(Output("a"), model: { $0.count })': "'Int' .* 'Bool'",
    r'Wire(Output("a"), model: \.maybe)': r"'Bool\?' .* 'Bool'",
    r'Wire(Serial("s"), model: \.count)': "Int.* Serial.Model",
    r"Wire(Observer<Plain> { _ in }, model: \.plain)": "the model is not Equatable",
    "Wire(Observer { (_: Plain) in }, model: { $0.plain })": "the model is not Equatable",
    r'Wire(Stored("a"), model: \.plain)': "'Plain' conform to 'Equatable'",
    r"Feedback(.change(of: \.plain)) { _ in .step }": "'Plain' conform to 'Equatable'",
    # Drivers and scopes
    r'Wire("lamp", model: \.isLit)': "a wire needs a driver",
    r'Wire(Output("a"), event: .step, model: \.isLit)': "'model' must precede argument 'event'",
    r"Scope(Child(), frame: \.count, event: Event.child)": "Int.* (Bool|Child.Frame)",
    r"Scope(Child(), frame: \.isLit, event: Event.button)": "Button.Event.*Child.Event",
    # Controls
    'Control.reading("a", { $0.dtuy })': "no member 'dtuy'",
    r'Control.reading("a", \.plain)': "'Plain' conform to",
    r'Control.switch("a", \.isLit, event: Event.duty)': "Double.*Bool",
    r'Control.number("a", \.duty, event: Event.duty)': "missing argument for parameter 'in'",
    r'Control.number("a", \.count, in: 0...9, event: Event.duty)': "Double.*Int|Int.*Double",
    r'Control.number("a", \.duty, in: 0...1, event: Event.dtuy)': "no member 'dtuy'",
    r'Control.reading("a", \.duty, unit: .celcius)': "no member 'celcius'",
    r'Control.switch("a", \.count, event: { _ in .step })': "Int.*Bool",
}
# For these the compiler weighs each `buildExpression` of the released `WiringBuilder`, and blames that.
UNNAMED = {
    'Wire(Output("a"), model: { $0.cuont > 3 && $0.isLit })': "no member 'cuont'",
    r'Wire(Output("a"), model: \.isLti)': "no member 'isLti'",
    "Wire(Ticker(), event: .stpe)": "no member 'stpe'",
    r"Feedback(.change(of: \.cuont)) { _ in .step }": "no member 'cuont'",
    r'ModbusClient("m", writing: \.wirtes, event: { _ in .step })': "no member 'wirtes'",
    'Control.button("a", event: .stpe)': "no member 'stpe'",
    r'Control.reading("a", \.dtuy)': "no member 'dtuy'",
    'Output("a")': "'Output' conform to 'Wiring'",
}
ALL = MISTAKES | UNNAMED


@pytest.fixture(scope="module")
def errors(tmp_path_factory):
    """Each mistake's errors, from one run of the compiler. Those on other lines are under None."""
    source = PREAMBLE + "".join(COMPONENT % each for each in enumerate(ALL))
    path = tmp_path_factory.mktemp("mistakes") / "app.swift"
    path.write_text(source)
    command = ["swiftc", "-typecheck", "-diagnostic-style", "llvm", *compiler_flags(BINARIES), path]
    output = subprocess.run(command, capture_output=True, text=True).stderr
    found = {}
    for number, message in re.findall(r"(?m)app\.swift:(\d+):\d+: error: (.*)", output):
        line = source.splitlines()[int(number) - 1].strip()
        found.setdefault(line if line in ALL else None, []).append(message)
    return found


def test_every_error_is_on_the_line_of_a_mistake(errors):
    assert set(errors) == set(ALL), errors.get(None)


@pytest.mark.parametrize(
    "mistake", [*MISTAKES, *(pytest.param(each, marks=pytest.mark.xfail(strict=True)) for each in UNNAMED)]
)
def test_the_first_error_names_the_mistake(errors, mistake):
    assert re.search(ALL[mistake], errors[mistake][0]), errors[mistake]
