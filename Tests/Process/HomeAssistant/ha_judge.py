"""Runs the real Home Assistant with its MQTT integration alone: ha_judge.py PORT FOLDER

It prints a report at the start, and another for each line of standard input, which is `{}` or a call of a service:
  {"call": "switch.turn_on", "data": {"entity_id": "switch.porch_lamp"}}

A report is one line of JSON: version, entities, registered, devices, complaints (warnings and errors since the last
report) and repairs. Home Assistant tells a device nothing when it refuses a message, so assert that those are empty.
Its registries are kept in FOLDER, so a second run there is a restart. It connects to 127.0.0.1 only, and listens on
nothing. It uses Home Assistant's internal interfaces, so scripts/home-assistant pins the version.
"""

import asyncio
import json
import logging
import sys
from types import MappingProxyType
from unittest.mock import MagicMock

from homeassistant import bootstrap, config_entries, const, core, core_config, loader
from homeassistant.helpers import device_registry, entity_registry, issue_registry
from homeassistant.setup import async_setup_component


def allow_only_loopback(event, arguments):
    """An audit hook, in case a later version reaches further by itself."""
    if event not in ("socket.connect", "socket.bind", "socket.sendto") or not isinstance(arguments[1], tuple):
        return
    # paho binds its outgoing socket to ("", 0) before it connects.
    if arguments[1][0] != "127.0.0.1" and (event, arguments[1]) != ("socket.bind", ("", 0)):
        raise PermissionError(f"{event} {arguments[1]} is not loopback")


class Complaints(logging.Handler):
    def __init__(self):
        super().__init__(logging.WARNING)
        self.lines = []

    def emit(self, record):
        # asyncio and util.loop remark on a slow machine, and aiohttp on a missing accelerator.
        if record.name.startswith("homeassistant") and record.name != "homeassistant.util.loop":
            cause = f" ({record.exc_info[1]!r})" if record.exc_info else ""
            self.lines.append(f"{record.levelname} {record.name}: {record.getMessage()}{cause}")


async def start(directory, port):
    hass = core.HomeAssistant(directory)
    hass.config.skip_pip = True
    loader.async_setup(hass)
    hass.config_entries = config_entries.ConfigEntries(hass, {})
    await bootstrap.async_load_base_functionality(hass)
    await core_config.async_process_ha_core_config(hass, {"unit_system": "metric", "time_zone": "UTC", "country": "GB"})

    # mqtt depends on the web server, which would bind every interface and probe for a route to a public address.
    hass.http = MagicMock()
    for domain in ("http", "file_upload"):
        hass.config.components.add(domain)
    # mqtt reads this file again at every set-up.
    open(hass.config.path("configuration.yaml"), "a").close()
    await async_setup_component(hass, "homeassistant", {})
    await hass.async_start()

    from homeassistant.components import mqtt

    entry = next(iter(hass.config_entries.async_entries("mqtt")), None)
    if entry:
        await async_setup_component(hass, "mqtt", {})
    else:
        await hass.config_entries.async_add(
            config_entries.ConfigEntry(
                domain="mqtt",
                title="judge",
                source="user",
                unique_id=None,
                options={},
                subentries_data=None,
                data={"broker": "127.0.0.1", "port": port, "protocol": "5"},
                discovery_keys=MappingProxyType({}),
                version=mqtt.const.CONFIG_ENTRY_VERSION,
                minor_version=mqtt.const.CONFIG_ENTRY_MINOR_VERSION,
            )
        )

    # The birth message comes only when discovery has subscribed and settled.
    born = asyncio.Event()
    await mqtt.async_subscribe(
        hass, "homeassistant/status", core.callback(lambda m: m.payload == "online" and born.set())
    )
    return hass, born


def report(hass, complaints):
    entities, devices = entity_registry.async_get(hass), device_registry.async_get(hass)
    found, owners = {}, {}
    for state in sorted(hass.states.async_all(), key=lambda state: state.entity_id):
        entry = entities.async_get(state.entity_id)
        device = entry and entry.device_id and devices.async_get(entry.device_id)
        found[state.entity_id] = {
            "state": state.state,
            "unique_id": entry and entry.unique_id,
            "device": device.name if device else None,
            "attributes": dict(state.attributes),
        }
        if device:
            owners[device.id] = {
                "name": device.name,
                "identifiers": sorted(name for _, name in device.identifiers),
                "model": device.model,
                "sw_version": device.sw_version,
            }
    lines, complaints.lines = complaints.lines, []
    repairs = [issue.issue_id for issue in issue_registry.async_get(hass).issues.values() if issue.active]
    print(
        json.dumps(
            {
                "version": const.__version__,
                "entities": found,
                "devices": list(owners.values()),
                "registered": sorted(entities.entities),
                "complaints": lines,
                "repairs": repairs,
            },
            default=str,
            ensure_ascii=False,
        ),
        flush=True,
    )


async def call(hass, service, data):
    try:
        await hass.services.async_call(*service.split(".", 1), data, blocking=True)
    except Exception as error:
        logging.getLogger("homeassistant.judge").error("%s failed: %r", service, error)


async def main(port, folder):
    complaints = Complaints()
    logging.getLogger().addHandler(complaints)
    hass, born = await start(folder, port)
    try:
        await asyncio.wait_for(born.wait(), 120)
        report(hass, complaints)
        while line := await asyncio.to_thread(sys.stdin.readline):
            request = json.loads(line)
            if "call" in request:
                await call(hass, request["call"], request["data"])
            await hass.async_block_till_done()
            report(hass, complaints)
    finally:
        await hass.async_stop(force=True)


if __name__ == "__main__":
    sys.addaudithook(allow_only_loopback)
    asyncio.run(main(int(sys.argv[1]), sys.argv[2]))
