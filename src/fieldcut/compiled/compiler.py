"""Numba's compiler, with less to do on the first run.

Numba optimises each function with all of its callees and makes machine code of it, at every level of calls. A step
only ever runs inlined, so here it is just tidied, and that work is done once, for the kernel.
"""

from typing import Any, ClassVar

from llvmlite import binding
from numba import types
from numba.core import codegen, compiler, typed_passes
from numba.core.compiler_machinery import register_pass
from numba.core.registry import CPUDispatcher

from fieldcut.compiled.lowering import Lower


class KernelCompiler(compiler.CompilerBase):  # type: ignore[misc]
    """The usual passes, with the translation to LLVM of `lowering.py`."""

    def define_pipelines(self) -> list[Any]:
        if self.state.library is None and not self.state.flags.nrt:
            self.state.library = _Library(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
            self.state.library.enable_object_caching()
        self.state.typingctx = _Typing(self.state.typingctx)
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [(_Lowering if p is typed_passes.NativeLowering else p, name) for p, name in pipeline.passes]
        pipeline.finalize()
        return [pipeline]


class StepCompiler(KernelCompiler):
    """The same, as far as LLVM's intermediate code."""

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _StepLibrary(self.state.targetctx.codegen(), function.__qualname__)
        self.state.flags.no_compile = True
        compiled = super().compile_extra(function)
        key = object()  # Callers find a function by its entry point, and a step has none.
        self.state.targetctx.insert_user_function(key, compiled.fndesc, [compiled.library])
        return compiled._replace(entry_point=key)


class Step(CPUDispatcher):  # type: ignore[misc]
    """A function that is compiled once for all integer constants, and not again for each that it is called with."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template(tuple(map(types.unliteral, args)), kws)

    def add_overload(self, compiled: Any) -> None:
        self.overloads[compiled.signature.args] = compiled  # Python is given no way to call it.


class _Typing:
    """A typing context that remembers each call which gives a number. Numba tries every overload of `+` each time."""

    _known: ClassVar[dict[Any, Any]] = {}

    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, function: Any, args: Any, kws: Any) -> Any:
        call = function, tuple(args), tuple(dict(kws).items())
        signature = self._known.get(call) or self._context.resolve_function_type(function, args, kws)
        if signature and isinstance(signature.return_type, types.Number | types.Boolean):
            self._known[call] = signature
        return signature


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Code that counts no references to arrays, and so needs just one full round of optimisation."""

    def _optimize_functions(self, module: Any) -> None:
        passes = binding.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.add_instruction_combine_pass()
        module.data_layout = self.codegen._data_layout
        passes.run(module, self.codegen._pass_builder())

    def _optimize_final_module(self) -> None:
        passes, builder = self.codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _StepLibrary(_Library):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "fieldcut_lowering"
    lowering_class = Lower
