// A Raspberry Pi Pico in rp2040js, with the UF2 in its flash, an SSD1306, buttons, and a probe that reads the log.

import assert from "node:assert/strict";

import { ConsoleLogger, LogLevel, Simulator } from "rp2040js";

import { Ssd1306 } from "./ssd1306.js";
import { decodeLog, readElf, readUf2 } from "./support.js";

const CYCLE_NANOS = 8;
/** At 400 kHz. */
const BIT_NANOS = 2500;
const IC_INTR_MASK = 0x30;
const BUTTONS = { left: 10, right: 11, up: 12, down: 13, next: 14 };

export class Pico {
  /** @type {Ssd1306 | undefined} */
  display = new Ssd1306();
  /** The cycles in which the core did not sleep. */
  busyCycles = 0;
  /** How many frames the firmware has begun to send. */
  framesBegun = 0;
  #simulator = new Simulator();
  #chip = this.#simulator.rp2040;
  #logBlock = readElf("pico").symbol("_SEGGER_RTT");
  /** @type {number[]} */
  #log = [];

  constructor() {
    const { core, flash } = this.#chip;
    this.#chip.logger = new ConsoleLogger(LogLevel.Error);
    this.#chip.onBreak = () => assert.fail(`the firmware stopped\n${this.takeLog()}`);
    // There is no boot ROM, so this does what the second boot stage does last.
    flash.set(readUf2("pico").bytes);
    core.VTOR = 0x1000_0100;
    core.SP = this.#chip.readUint32(core.VTOR);
    core.PC = this.#chip.readUint32(core.VTOR + 4) - 1;
    this.hold("none");
    this.#connectBus();
  }

  get seconds() {
    return this.#simulator.clock.nanos / 1e9;
  }

  /** Holds some buttons, such as "right+up", and lets go of the others. @param {string} keys */
  hold(keys) {
    for (const [name, pin] of Object.entries(BUTTONS)) this.#chip.gpio[pin].setInputValue(!keys.includes(name));
  }

  /** Runs until `isDone`, which must be within some seconds. @param {number} seconds @param {() => boolean} isDone */
  runUntil(seconds, isDone) {
    const [{ clock }, { core }, end] = [this.#simulator, this.#chip, this.seconds + seconds];
    while (!isDone()) {
      if (this.seconds > end) assert.fail(`not done after ${seconds} s\n${this.takeLog()}`);
      for (let round = 0; round < 2000 && !core.waiting; round++) {
        const cycles = core.executeInstruction();
        this.busyCycles += cycles;
        clock.tick(cycles * CYCLE_NANOS);
      }
      if (core.waiting) {
        this.#drainLog();
        clock.tick(clock.nanosToNextAlarm);
        // rp2040js does not wake the core for SysTick.
        if (core.pendingSystick) core.waiting = false;
      }
    }
  }

  /** @param {number} seconds */
  run(seconds) {
    const end = this.seconds + seconds;
    this.runUntil(seconds + 1, () => this.seconds >= end);
  }

  /** What was logged since the last call. */
  takeLog() {
    this.#drainLog();
    return decodeLog("pico", Uint8Array.from(this.#log.splice(0)));
  }

  /** Empties the ring buffer of RTT's first channel. */
  #drainLog() {
    const [buffer, size, written, read] = [28, 32, 36, 40].map((at) => this.#chip.readUint32(this.#logBlock + at));
    for (let at = read; at !== written; at = (at + 1) % size) this.#log.push(this.#chip.readUint8(buffer + at));
    this.#chip.writeUint32(this.#logBlock + 40, written);
  }

  /** The emulator's bus takes no time, so each of its parts is completed after its bits. */
  #connectBus() {
    const bus = this.#chip.i2c[0];
    /** @param {number} bits @param {() => void} complete */
    const after = (bits, complete) => this.#simulator.clock.createAlarm(complete).schedule(bits * BIT_NANOS);
    // rp2040js 1.4 has the interrupt mask, but drops writes to its register.
    const write = bus.writeUint32.bind(bus);
    bus.writeUint32 = (offset, value) => {
      if (offset !== IC_INTR_MASK) return write(offset, value);
      bus.intEnable = value;
      bus.checkInterrupts();
    };
    /** @type {number[]} */
    const transfer = [];
    bus.onStart = () => after(1, () => bus.completeStart());
    bus.onConnect = (address) => {
      assert(bus.sclLowPeriod + bus.sclHighPeriod >= Math.floor(BIT_NANOS / CYCLE_NANOS), "the bus is too fast");
      after(9, () => bus.completeConnect(address === 0x3c && this.display !== undefined));
    };
    bus.onWriteByte = (byte) => {
      // A frame begins with the command that sets the columns.
      if (transfer.push(byte) === 2 && transfer[0] === 0 && byte === 0x21) this.framesBegun++;
      after(9, () => bus.completeWrite(this.display !== undefined));
    };
    bus.onStop = () => {
      const bytes = transfer.splice(0);
      if (bytes.length > 0) this.display?.receive(bytes);
      after(1, () => bus.completeStop());
    };
  }
}
