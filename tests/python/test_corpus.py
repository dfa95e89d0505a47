"""A sample of the conformance corpus gives the very bits that the Wasm modules give."""

import json
import math
import re
import subprocess
from pathlib import Path

import numpy as np
import torch

import poolpack

HERE = Path(__file__).parent
CORPUS_PROGRAM = HERE.parents[1] / "build/native/tests/native/poolpack_corpus"


def snake_case(name):
    return re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), name)


def read_corpus(folder):
    elements = (folder / "corpus.bin").read_bytes()

    def decode(members):
        if "dtype" not in members:
            return {snake_case(key): value for key, value in members.items()}
        name, shape = members["dtype"], members["shape"]
        stored = "int16" if name == "bfloat16" else name
        array = np.frombuffer(elements, stored, math.prod(shape), members["offset"])
        array = array.reshape(shape).copy()
        return torch.from_numpy(array).view(torch.bfloat16) if name == "bfloat16" else array

    text = (folder / "corpus.json").read_text().replace('"NaN"', "NaN")
    # Python's integers have no -0.
    return json.loads(
        text, object_hook=decode, parse_int=lambda text: -0.0 if text == "-0" else int(text)
    )


def hex_of(result):
    if isinstance(result, torch.Tensor):
        result = (result.view(torch.int16) if result.dtype == torch.bfloat16 else result).numpy()
    return result.tobytes().hex()


def test_the_same_bits_as_wasm(tmp_path):
    subprocess.run([CORPUS_PROGRAM, "write", tmp_path], check=True)
    cases = read_corpus(tmp_path)
    lines = subprocess.check_output(["node", HERE / "wasm_results.mjs", tmp_path, "2"], text=True)
    compared = set()
    for wasm in map(json.loads, lines.splitlines()):
        case = cases[wasm["place"]]
        name, x, options = snake_case(case["op"]), case["input"], case["options"]
        if name == "max_unpool":
            x = x["values"], x["indices"]
        if isinstance(case["answer"][0], torch.Tensor) and case["answer"][0].ndim == 0:
            # Else it would come as a float32, since NumPy has no such scalar.
            options["out"] = torch.empty((), dtype=torch.bfloat16)
        if name == "fill":
            options.pop("out", None)
        result = getattr(poolpack, name)(x, **options)
        results = result if isinstance(result, tuple) else [result]
        assert list(map(hex_of, results)) == wasm["results"], (wasm["place"], name, options)
        compared.add(name)
    assert len(compared) == 37
