"""Turns an ELF file into a file that a board's drive accepts: UF2 for a chip's family, or Intel hex.

usage: python3 pack.py rp2040|rp2350|hex ELF OUTPUT
"""

import struct
import sys
from pathlib import Path

# The RP2350's is that of its Arm cores in secure mode.
FAMILIES = {"rp2040": 0xE48BFF56, "rp2350": 0xE48BFF59}
PAGE = 256


def flash_of(elf: bytes) -> tuple[int, bytes]:
    """The address and the bytes of what is loaded, in whole pages."""
    table, entry_size, count = struct.unpack_from("<28xI10xHH", elf)
    headers = [struct.unpack_from("<II4xII", elf, table + entry_size * number) for number in range(count)]
    parts = sorted((address, elf[at : at + size]) for kind, at, address, size in headers if kind == 1 and size)
    start, flash = parts[0][0] // PAGE * PAGE, b""
    for address, part in parts:
        flash = flash.ljust(address - start, b"\xff") + part
    return start, flash + b"\xff" * (-len(flash) % PAGE)


def uf2(start: int, flash: bytes, family: int) -> bytes:
    has_family, count = 0x2000, len(flash) // PAGE
    blocks = []
    for number in range(count):
        at = number * PAGE
        head = struct.pack("<8I", 0x0A324655, 0x9E5D5157, has_family, start + at, PAGE, number, count, family)
        blocks.append(head + struct.pack("<476sI", flash[at : at + PAGE], 0x0AB16F30))
    return b"".join(blocks)


def intel_hex(start: int, flash: bytes) -> bytes:
    def record(kind: int, address: int, data: bytes) -> str:
        body = struct.pack(">BHB", len(data), address & 0xFFFF, kind) + data
        return f":{body.hex().upper()}{-sum(body) & 0xFF:02X}\n"

    records = []
    for at in range(0, len(flash), 16):
        if at == 0 or (start + at) & 0xFFFF == 0:
            records.append(record(4, 0, struct.pack(">H", (start + at) >> 16)))
        records.append(record(0, start + at, flash[at : at + 16]))
    return "".join([*records, record(1, 0, b"")]).encode()


def main(kind: str, source: str, output: str) -> None:
    start, flash = flash_of(Path(source).read_bytes())
    Path(output).write_bytes(intel_hex(start, flash) if kind == "hex" else uf2(start, flash, FAMILIES[kind]))


if __name__ == "__main__":
    if len(sys.argv) != 4 or sys.argv[1] not in [*FAMILIES, "hex"]:
        sys.exit(__doc__)
    main(*sys.argv[1:])
