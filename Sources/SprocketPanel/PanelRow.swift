/// Something on the panel that can be selected.
enum Item: Hashable {
  case section(Section)
  case input(String)
  case number(String)
  case fault(String)
  /// By its place among the app's controls.
  case control(Int)
  case device(String)
  /// A part of the frame, by its path.
  case field(String)
}

enum Section: Hashable, CaseIterable {
  case inputs, outputs, controls, world, devices, frame
}

/// One row of the part of the panel that scrolls.
struct PanelRow {
  var line: StyledLine
  /// What selecting the row selects. A device has several rows.
  var item: Item?
  /// The group that the row is in, which the left arrow folds.
  var parent: Item?
  /// Nil unless the row heads a group.
  var isOpen: Bool?
}
