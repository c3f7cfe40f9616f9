//! Runs Mote scenes on the desktop and on emulated cores.
