//! The emulated side: reads the file `operands`, and writes the file `results`.

use mote_softfloat as _;
use semihosting::fs::File;
use semihosting::io::{Read, Write};

use crate::{BLOCK, RESULTS, results};

#[unsafe(no_mangle)]
extern "C" fn reset() -> ! {
    let mut operands = File::open(c"operands").expect("a file of operands");
    let mut answers = File::create(c"results").expect("a file for the results");
    let mut input = [[[0; 4]; 2]; BLOCK];
    let mut output = [[[0; 4]; RESULTS]; BLOCK];
    while operands.read_exact(input.as_flattened_mut().as_flattened_mut()).is_ok() {
        for (pair, answer) in input.iter().zip(&mut output) {
            *answer = results(pair.map(u32::from_le_bytes)).map(u32::to_le_bytes);
        }
        answers.write_all(output.as_flattened().as_flattened()).expect("room for the results");
    }
    semihosting::process::exit(0)
}
