/* The table of cases. */
#include "cases.h"

#define PAIR "x=2"

const bench_case bench_cases[] = {
    /* One shape, from 16 KiB to 1 GiB. */
    {"matrix-16k", PAIR, "f64", "[32{x}, 64]", "[32, 64{x}]", false},
    {"matrix-256k", PAIR, "f64", "[128{x}, 256]", "[128, 256{x}]", false},
    {"matrix-4m", PAIR, "f64", "[512{x}, 1024]", "[512, 1024{x}]", false},
    {"matrix-102m", PAIR, "f64", "[2560{x}, 5240]", "[2560, 5240{x}]", false},
    {"matrix-256m", PAIR, "f64", "[4096{x}, 8192]", "[4096, 8192{x}]", false},
    {"matrix-1g", PAIR, "f64", "[8192{x}, 16384]", "[8192, 16384{x}]", false},
    {"columns-to-rows", PAIR, "f32", "[6000, 5000{x}]", "[6000{x}, 5000]", false},

    /* Every pairing of splits. */
    {"outer-to-middle", PAIR, "f32", "[32{x}, 1024, 1024]", "[32, 1024{x}, 1024]", false},
    {"outer-to-inner", PAIR, "f64", "[256{x}, 256, 256]", "[256, 256, 256{x}]", false},
    {"middle-to-outer", PAIR, "complex<f64>", "[200, 200{x}, 200]", "[200{x}, 200, 200]", false},
    {"middle-to-inner", PAIR, "bf16", "[128, 2048{x}, 256]", "[128, 2048, 256{x}]", false},
    {"inner-to-outer", PAIR, "f32", "[500, 600, 100{x}]", "[500{x}, 600, 100]", false},
    {"inner-to-middle", PAIR, "i8", "[48, 1000, 2000{x}]", "[48, 1000{x}, 2000]", false},
    {"attention-4d", PAIR, "f16", "[8, 2048{x}, 16, 128]", "[8, 2048, 16{x}, 128]", false},
    {"lattice-5d", PAIR, "complex<f32>", "[24, 24{x}, 24, 24, 12]", "[24, 24, 24, 24{x}, 12]",
     false},
    {"phase-space-6d", PAIR, "f64", "[16, 16, 16{x}, 16, 16, 16]", "[16, 16, 16, 16, 16, 16{x}]",
     false},

    /* Runs of one element, or a few. */
    {"split-1b", PAIR, "i8", "[32000000{x}, 2]", "[32000000, 2{x}]", false},
    {"split-4b", PAIR, "f32", "[16000000{x}, 2]", "[16000000, 2{x}]", false},
    {"split-24b", PAIR, "f64", "[2500000{x}, 6]", "[2500000, 6{x}]", false},
    {"merge-2b", PAIR, "i16", "[16000000, 2{x}]", "[16000000{x}, 2]", false},
    {"merge-3b", PAIR, "i8", "[2000, 4000, 6{x}]", "[2000{x}, 4000, 6]", false},
    {"merge-16b", PAIR, "complex<f64>", "[4000000, 2{x}]", "[4000000{x}, 2]", false},
    {"short-512k", PAIR, "f32", "[128, 256{x}, 4]", "[128, 256, 4{x}]", false},

    {"gather-outer", PAIR, "f32", "[4000{x}, 4000]", "[4000, 4000]", false},
    {"gather-inner", PAIR, "f64", "[500, 500, 32{x}]", "[500, 500, 32]", false},
    {"gather-64k", PAIR, "f32", "[128, 128{x}]", "[128, 128]", false},
    {"permute", PAIR, "f64", "[4000{x}, 4000]", "[4000{x}, 4000] mesh(x=2) devices(1, 0)", false},
    {"uneven", PAIR, "f32", "[301{x}, 307, 311]", "[301, 307, 311{x}]", false},
    {"rebalance", PAIR, "f64", "[4000{x} sizes(2600, 1400), 3001]", "[4000{x}, 3001]", false},

    {"cyclic-reblock", PAIR, "f64", "[4000, 4000{x} cyclic(32)]", "[4000, 4000{x} cyclic(48)]",
     false},
    {"cyclic-regrid", PAIR, "f64", "[4000{x} cyclic(64), 4000]", "[4000, 4000{x} cyclic(128)]",
     false},
    {"cyclic-coprime", PAIR, "f64", "[2000, 4000{x} cyclic(7)]", "[2000, 4000{x} cyclic(13)]",
     false},
    {"cyclic-to-block", PAIR, "f64", "[3000, 4001{x} cyclic(1)]", "[3000{x}, 4001]", false},
    {"cyclic-80k", PAIR, "f64", "[100, 100{x} cyclic(32)]", "[100{x} cyclic(48), 100]", false},
    {"cyclic-700k", PAIR, "f64", "[300, 300{x} cyclic(7)]", "[300, 300{x} cyclic(16)]", false},
    {"cyclic-8m", PAIR, "f64", "[1000{x}, 1000]", "[1000{x} cyclic(36), 1000]", false},

    {"transpose-f64", PAIR, "f64", "[4096{x}, 4096]", "[4096{x}, 4096]", true},
    {"transpose-f32", PAIR, "f32", "[3000{x}, 7000]", "[7000{x}, 3000]", true},
    {"transpose-4m", PAIR, "complex<f64>", "[512{x}, 512]", "[512{x}, 512]", true},

    {"pencils-4", "x=2,y=2", "complex<f64>", "[192{x}, 192{y}, 128]", "[192{x}, 192, 128{y}]",
     false},
    {"slabs-4", "x=4", "f64", "[4000{x}, 4000]", "[4000, 4000{x}]", false},
    {"cyclic-4", "x=2,y=2", "f64", "[3000{x} cyclic(32), 3000{y} cyclic(32)]",
     "[3000{y} cyclic(100), 3000{x} cyclic(100)]", false},
    {"slabs-8", "x=8", "f32", "[320{x}, 320, 320]", "[320, 320, 320{x}]", false},
    {"regrid-8", "x=2,y=4", "f64", "[4000{x}, 4000{y}]", "[4000{y}, 4000{x}]", false},
    {"gather-8", "x=2,y=4", "f32", "[2048{x}, 4096{y}]", "[2048{x}, 4096]", false},
    {0}};
