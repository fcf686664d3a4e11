import SprocketCore

/// Runs a client: it gives the scheduler's jobs to the link, and turns what becomes of them into news.
@usableFromInline final class Session {
  @frozen @usableFromInline enum News {
    case value(poll: Int, bits: UInt64)
    case failure(poll: Int, Modbus.Failure)
    case receipt(Modbus.Receipt)
  }

  /// Blocks whose polls are still to be told of one outcome.
  private struct Report {
    var blocks: Range<Int>
    let failure: Modbus.Failure?
    var position: Int = 0
  }

  private static let deadRequestLimit: Int = 3

  private let polls: [PollPlan]
  private let options: Modbus.Options
  private let link: Link
  // Only the loop's thread uses a session, and nothing re-enters it, so what each reading touches is not checked.
  @exclusivity(unchecked) private var scheduler: Scheduler
  private var job: Scheduler.Job?
  /// How many requests in a row have gone unanswered while no polled unit was present.
  private var deadRequests: Int = 0
  /// The loop takes all reports and receipts before the next request starts, which bounds both lists.
  @exclusivity(unchecked) private var reports: [Report] = []
  @exclusivity(unchecked) private var receipts: [Modbus.Receipt] = []
  /// The exception that each block last got, so that only a change is logged.
  private var exceptions: [UInt8?]

  init(port: String, polls: [PollPlan], options: Modbus.Options, _ context: DriverContext) throws {
    link = try Link(port: port, options: options, context)
    for poll in polls {
      guard let complaint = Self.complaint(about: poll, isTCP: link.isTCP) else { continue }
      throw Fault(.configuration, "port '\(context.qualified(port))': the poll of \(poll.field) \(complaint)")
    }
    self.polls = polls
    self.options = options
    scheduler = Scheduler(blocks: Block.merging(polls, options: options), options: options)
    exceptions = Array(repeating: nil, count: scheduler.blocks.count)
    reports.reserveCapacity(2)
    receipts.reserveCapacity(Scheduler.writeLimit + 1)
  }

  private static func complaint(about poll: PollPlan, isTCP: Bool) -> String? {
    if poll.field.unit == 0, !isTCP { return "is a broadcast, which nothing answers; give the unit's own address" }
    return poll.interval > .zero ? poll.field.complaint : "has no interval; give one above zero"
  }

  func add(_ command: WriteCommand) {
    guard let request = command.request else { return receipts.append(.init(id: command.id, failure: .unwritable)) }
    if !scheduler.add(write: request, id: command.id) { receipts.append(.init(id: command.id, failure: .tooMany)) }
  }

  @usableFromInline func next(_ context: DriverContext) throws -> News? {
    while true {
      if let news = nextReport() { return news }
      if !receipts.isEmpty { return .receipt(receipts.removeFirst()) }
      switch try link.next(context) {
      case .connected:
        deadRequests = 0
        scheduler.restart(at: context.now)
      case .away: losePort(context)
      case .ended(let failure): if let job = job.take() { end(job, with: failure, context) }
      case nil:
        if link.isConnected == false, let id = scheduler.cancelWrite(to: nil) {
          return .receipt(Modbus.Receipt(id: id, failure: .portAway))
        }
        if deadRequests >= Self.deadRequestLimit {
          deadRequests = 0
          try link.reconnect(context)
          continue
        }
        if let time = try proceed(context) { context.setDeadline(time) } else { context.cancelDeadline() }
        return nil
      }
    }
  }

  /// Starts the next job if it may, and returns when to look again.
  private func proceed(_ context: DriverContext) throws -> Instant? {
    guard link.isConnected == true, job == nil else { return link.endsAt }
    guard context.now >= link.clearsAt else { return link.clearsAt }
    job = scheduler.next(at: context.now)
    guard let job else { return scheduler.wakesAt }
    try link.send(scheduler.request(for: job), context)
    return link.endsAt
  }

  private func nextReport() -> News? {
    guard let report = reports.first else { return nil }
    let block = scheduler.blocks[report.blocks.lowerBound]
    let poll = block.polls[report.position]
    if report.position + 1 < block.polls.count {
      reports[0].position += 1
    } else if report.blocks.count > 1 {
      reports[0] = Report(blocks: report.blocks.dropFirst(), failure: report.failure)
    } else {
      reports.removeFirst()
    }
    if let failure = report.failure { return .failure(poll: poll, failure) }
    let bits = polls[poll].field.decode { link.replies.entry($0 - block.addresses.lowerBound, in: block.table) }
    return .value(poll: poll, bits: bits)
  }

  private func report(_ blocks: Range<Int>, _ failure: Modbus.Failure?) {
    if !blocks.isEmpty { reports.append(Report(blocks: blocks, failure: failure)) }
  }

  // MARK: Ending

  private func end(_ job: Scheduler.Job, with failure: Modbus.Failure?, _ context: DriverContext) {
    let request = scheduler.request(for: job)
    let isSilence = failure?.isSilence == true
    if isSilence, failure?.exceptionCode == nil {
      if !link.isTCP { scheduler.doubt(job, until: context.now + options.lateness) }
      if scheduler.retry(job, at: context.now) { return }
    } else if job.isRetry, !link.isTCP {
      // The reply may have been a late one to an earlier try, so the reply to this try may still come.
      scheduler.doubt(job, until: context.now + options.timeout + options.lateness)
    }
    switch job {
    case .poll(let entry):
      report(entry.block..<entry.block + 1, failure)
      scheduler.repeatPoll(entry, at: context.now)
      noteException(failure, of: entry.block, context)
    case .probe: break
    case .write(let write):
      receipts.append(
        failure.map { .init(id: write.id, failure: $0) } ?? .init(id: write.id, isAcknowledged: !request.isBroadcast))
    }
    if let failure, isSilence {
      if scheduler.noteSilence(from: request.unit, at: context.now) { loseUnit(request.unit, after: failure, context) }
      // Fail the unit's other waiting writes too. Each would hold the bus for a time-out, and be stale by its turn.
      while scheduler.isAbsent(request.unit), let id = scheduler.cancelWrite(to: request.unit) {
        receipts.append(Modbus.Receipt(id: id, failure: .absent))
      }
    } else if !request.isBroadcast, scheduler.noteAnswer(from: request.unit, at: context.now) {
      link.log(.info, "unit \(request.unit) answers again", context)
    }
    let isDead = isSilence && failure?.exceptionCode == nil && scheduler.isEveryPolledUnitAbsent
    if !request.isBroadcast { deadRequests = isDead ? deadRequests + 1 : 0 }
  }

  private func noteException(_ failure: Modbus.Failure?, of index: Int, _ context: DriverContext) {
    guard failure?.isSilence != true, failure?.exceptionCode != exceptions[index] else { return }
    exceptions[index] = failure?.exceptionCode
    guard let failure else { return }
    let block = scheduler.blocks[index]
    let hint = failure == .exception(2) ? "; addresses count from 0, so a manual's 40001 or 30001 is usually 0" : ""
    link.log(
      .warning,
      "unit \(block.unit) refuses to read \(block.addresses.count) from \(block.table) \(block.addresses.lowerBound): "
        + "\(failure)\(hint)", context)
  }

  private func loseUnit(_ unit: UInt8, after failure: Modbus.Failure, _ context: DriverContext) {
    report(scheduler.blocks(of: unit), .absent)
    link.log(.warning, "unit \(unit) is absent, after \(failure); check its address, power, wiring and rate", context)
  }

  private func losePort(_ context: DriverContext) {
    report(scheduler.blocks.indices, .portAway)
    guard let job = job.take() else { return }
    // On RTU the unit may still reply after the port has come back, so remember that a late reply is possible.
    if !link.isTCP { scheduler.doubt(job, until: context.now + options.timeout + options.lateness) }
    if case .write(let write) = job { receipts.append(Modbus.Receipt(id: write.id, failure: .portAway)) }
  }
}
