"""Changes to Numba's compiler, which apply to sail's kernels alone.

One makes the kernels quicker. The others leave out work that they do not need, since the first
run waits for it.
"""

import gc
from types import SimpleNamespace
from typing import Any, ClassVar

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
    if isinstance(index, types.Tuple | types.UniTuple):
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


class _Typing:
    """Numba's typing context, with a memory. It would try every overload for each ``a + b``."""

    _signatures: ClassVar[dict[Any, Any]] = {}

    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        if keywords or not isinstance(function, types.Function):
            return self._context.resolve_function_type(function, arguments, keywords)
        call = function, *arguments
        if call not in self._signatures:
            self._signatures[call] = self._context.resolve_function_type(function, arguments, {})
        return self._signatures[call]


class _KernelLibrary(JITCodeLibrary):
    """Code that is linked and optimised once, as a whole, with all the steps that it calls."""

    def _optimize_functions(self, module: Any) -> None:
        pass

    def add_linking_library(self, library: Any) -> None:
        if library not in self._linking_libraries:
            super().add_linking_library(library)
            if isinstance(library, _StepLibrary):
                for callee in library._linking_libraries:
                    self.add_linking_library(callee)


class _StepLibrary(_KernelLibrary):
    """Code that only runs inlined. Numba would link, optimise and assemble it on its own too."""

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self.finalize()
        return 0

    @property
    def codegen(self) -> Any:
        """With no machine code, there is nowhere to put the step's Python environment."""
        return SimpleNamespace(set_env=lambda *_: None)


class KernelCompiler(CompilerBase):
    library: type[JITCodeLibrary] = _KernelLibrary

    def define_pipelines(self) -> list[Any]:
        state = self.state
        state.typingctx = _Typing(state.typingctx)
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
