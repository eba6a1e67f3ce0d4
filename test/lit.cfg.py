"""Configures lit, which provides `config`. See docs/development.md."""

import os
import shutil
import sys

import lit.formats

config.name = "sparselt"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = f"{config.source_dir}/test"
config.test_exec_root = f"{config.binary_dir}/test"

config.environment["PATH"] = os.pathsep.join(
    [f"{config.binary_dir}/bin", config.llvm_tools_dir, os.environ["PATH"]]
)
config.environment["SPARSELT_CACHE_DIR"] = f"{config.test_exec_root}/kernel-cache"

config.substitutions += [
    ("%{examples}", f"{config.source_dir}/examples"),
    ("%{inputs}", f"{config.test_source_root}/Inputs"),
    ("%{layer}", f"{sys.executable} {config.test_source_root}/Inputs/layer.py"),
    ("%{lib}", f"{config.binary_dir}/lib"),
    ("%{python}", f"{sys.executable} -B"),
    ("%{runner-utils}", f"{config.llvm_tools_dir}/../lib/libmlir_runner_utils.so"),
]

if shutil.which("ptxas"):
    config.available_features.add("ptxas")
