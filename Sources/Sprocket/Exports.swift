// An app imports only this module.
@_exported import SprocketCore
@_exported import SprocketDrivers
