// swift-tools-version: 6.0
import PackageDescription

let package = Package(
  name: "Sprocket",
  products: [
    .library(name: "Sprocket", targets: ["Sprocket"]),
    .library(name: "SprocketCore", targets: ["SprocketCore"]),
    .library(name: "SprocketDrivers", targets: ["SprocketDrivers"]),
    .library(name: "SprocketTesting", targets: ["SprocketTesting"]),
    .executable(name: "counter", targets: ["Counter"]),
  ],
  targets: [
    .target(name: "SprocketCore"),
    .target(name: "SprocketDrivers", dependencies: ["SprocketCore"]),
    .target(name: "SprocketBoards", dependencies: ["SprocketDrivers", "CTOML"]),
    .target(name: "SprocketLinux", dependencies: ["SprocketDrivers", "CCrashGuard", "CGPIO", "CLinux", "CUdev"]),
    .target(name: "SprocketSimulation", dependencies: ["SprocketDrivers"]),
    .target(name: "SprocketPanel", dependencies: ["SprocketSimulation"]),
    .target(name: "Sprocket", dependencies: ["SprocketBoards", "SprocketLinux", "SprocketPanel"]),
    .target(name: "SprocketTesting", dependencies: ["SprocketBoards", "SprocketSimulation"]),

    .target(name: "CCrashGuard", dependencies: ["CGPIO"], path: "CShims/CCrashGuard"),
    .target(name: "CGPIO", path: "CShims/CGPIO", linkerSettings: [.linkedLibrary("gpiod")]),
    .target(name: "CLinux", path: "CShims/CLinux"),
    .target(name: "CTOML", path: "CShims/CTOML"),
    .systemLibrary(name: "CUdev", path: "CShims/CUdev"),

    .executableTarget(name: "Counter", dependencies: ["Sprocket"], path: "Sources/Examples/Counter"),

    .testTarget(name: "SprocketTests", dependencies: ["Sprocket", "SprocketTesting"]),
    .testTarget(name: "ExampleTests", dependencies: ["Counter", "SprocketTesting"]),
    .executableTarget(name: "TestRig", dependencies: ["Sprocket"], path: "Tests/TestRig"),
  ],
  cxxLanguageStandard: .cxx17
)
