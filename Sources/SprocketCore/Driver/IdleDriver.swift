/// The driver of a wire that needs only its place in the loop.
package struct IdleDriver: Driver {
  package init() {}
}
