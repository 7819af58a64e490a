"""Changes to Numba's compiler, which apply to sail's kernels alone.

One makes the kernels quicker. The others leave out work that they do not need, since the first
run waits for it.
"""

import gc
from typing import Any

from numba import types
from numba.core import ir
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import NopythonTypeInference

# These passes serve ``with`` blocks, closures, array expressions and branches on types.
_UNNEEDED_PASSES = {
    "WithLifting",
    "InlineClosureLikes",
    "MakeFunctionToJitFunction",
    "InlineInlinables",
    "InlineOverloads",
    "NopythonRewrites",
    "RewriteSemanticConstants",
    "DeadBranchPrune",
    "FindLiterallyCalls",
    "LiteralUnroll",
    "LiteralPropagationSubPipelinePass",
}


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.BaseTuple):
        return types.Tuple([_unsigned(each) for each in index])
    return types.uintp if isinstance(index, types.Integer) else index


@register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndices(FunctionPass):
    """Spare each access to an array the test for a negative index. A constant one still works."""

    _name = "sail_unsigned_indices"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        for node, signature in list(state.calltypes.items()):
            is_access = isinstance(node, ir.SetItem) or getattr(node, "op", None) == "getitem"
            if is_access and isinstance(signature.args[0], types.Array):
                array, index, *value = signature.args
                del state.calltypes[node]  # Numba refuses to overwrite an entry.
                state.calltypes[node] = signature.replace(args=(array, _unsigned(index), *value))
        return True


class _KernelLibrary(JITCodeLibrary):
    """Code that is optimised once, as a whole. Numba would first optimise each function alone."""

    def _optimize_functions(self, module: Any) -> None:
        pass


class _StepLibrary(_KernelLibrary):
    """Code that only runs inlined, so it is optimised and assembled as part of its kernel.

    Numba would do both for every step, and again for each step that calls it.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # This keeps the copy that callers will link.
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"  # LLVM emits no code for these.
        super()._finalize_final_module()


class KernelCompiler(CompilerBase):
    library: type[JITCodeLibrary] = _KernelLibrary

    def define_pipelines(self) -> list[Any]:
        state = self.state
        state.library = self.library(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        pipeline = DefaultPassBuilder.define_nopython_pipeline(state)
        pipeline.passes = [p for p in pipeline.passes if p[0].__name__ not in _UNNEEDED_PASSES]
        pipeline.add_pass_after(_UnsignedIndices, NopythonTypeInference)
        pipeline.finalize()
        return [pipeline]

    def compile_extra(self, function: Any) -> Any:
        """Compile with the garbage collector paused, as it would take a tenth of the time."""
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(function)
        finally:
            if was_collecting:
                gc.enable()


class StepCompiler(KernelCompiler):
    library = _StepLibrary
