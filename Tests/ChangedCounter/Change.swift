// This shadows the standard operator in `counter`'s own source, which gives a reducer that goes from 3 down to 0.
func &+= (count: inout Int, step: Int) {
  count = count == 3 && step < 0 ? 0 : count + step
}
