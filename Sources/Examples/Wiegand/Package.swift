// swift-tools-version: 6.0
import PackageDescription

// A package of its own, as any driver's would be. SPROCKET_URL names a git repository to use instead of this checkout.
let sprocket: Package.Dependency =
  Context.environment["SPROCKET_URL"].map { .package(url: $0, branch: "main") }
  ?? .package(name: "sprocket", path: "../../..")

let package = Package(
  name: "Wiegand",
  products: [.library(name: "Wiegand", targets: ["Wiegand"])],
  dependencies: [sprocket],
  targets: [
    .target(name: "Wiegand", dependencies: [.product(name: "SprocketDrivers", package: "sprocket")]),
    .testTarget(
      name: "WiegandTests", dependencies: ["Wiegand", .product(name: "SprocketTesting", package: "sprocket")]),
  ]
)
