"""Makes the GGUF and ONNX files that the backends are tested on, with their makers' converters.

Usage: python tools/golden/exports.py CONVERT_HF_TO_GGUF.py FOLDER

It needs the packages of .ci/exports.txt, and llama-quantize on the path.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import onnx
from huggingface_hub import snapshot_download
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from optimum.exporters.onnx import onnx_export_from_model
from tiny import tiny_model
from transformers import AutoModelForCausalLM

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
REVISION = "12fd25f77366fa6b3b4b768ec3050bf629380bac"


def export(model: Any, folder: Path, task: str = "text-generation-with-past") -> Path:
    onnx_export_from_model(model, folder, task=task, do_validation=False)
    return folder / "model.onnx"


def real(converter: str, out: Path) -> None:
    source = snapshot_download(MODEL, revision=REVISION, allow_patterns=["config.json", "token*.json", "*.safetensors"])
    for kind in ("f16", "q8_0"):
        subprocess.check_call([sys.executable, converter, source, "--outtype", kind, "--outfile", out / f"{kind}.gguf"])
    subprocess.check_call(["llama-quantize", out / "f16.gguf", out / "q4_0.gguf", "Q4_0"])
    whole = export(AutoModelForCausalLM.from_pretrained(source), out / "onnx")
    shutil.copy(Path(source, "tokenizer.json"), whole.parent)
    quantize_dynamic(whole, whole.with_name("int8.onnx"))


def tiny(out: Path) -> None:
    llama = export(tiny_model({}), out / "tiny-llama")
    export(tiny_model({"model_type": "qwen2"}), out / "tiny-qwen2", task="text-generation")
    export(tiny_model({"model_type": "qwen3"}), out / "tiny-qwen3")
    export(tiny_model({}).half(), out / "tiny-half")

    optimize_model(str(llama), "gpt2", num_heads=4, hidden_size=72, opt_level=0).save_model_to_file(
        str(out / "fused.onnx")
    )
    onnx.save(onnx.load(llama), out / "external.onnx", save_as_external_data=True, location="external.data")
    # The same arithmetic, in operators among which no residual stream shows.
    opaque = onnx.load(llama)
    for node in opaque.graph.node:
        if node.op_type == "Add" and node.name.count("/") == 3 and "/layers." in node.name:
            node.op_type = "Sum"
    onnx.save(opaque, out / "opaque.onnx")


if __name__ == "__main__":
    folder = Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    tiny(folder)
    real(sys.argv[1], folder)
