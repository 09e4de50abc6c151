#include "shim/dialects.h"

#include <mlir/CAPI/IR.h>
#include <mlir/CAPI/Support.h>
#include <mlir/IR/DialectImplementation.h>
#include <mlir/IR/ExtensibleDialect.h>

namespace {

// Unlike one that is not registered at all, it does not make MLIR take an op with one region for
// a symbol table, so a func.call inside such an op finds its callee.
class OpaqueDialect : public mlir::Dialect {
public:
  OpaqueDialect(const char *name, mlir::MLIRContext *context, const char *advice)
      : Dialect(name, context, mlir::TypeID::get<void>()), advice(advice) {
    allowUnknownOperations();
    allowUnknownTypes();
  }

  mlir::Attribute parseAttribute(mlir::DialectAsmParser &parser, mlir::Type type) const override {
    return mlir::OpaqueAttr::get(mlir::StringAttr::get(getContext(), getNamespace()),
                                 parser.getFullSymbolSpec(),
                                 type ? type : mlir::NoneType::get(getContext()));
  }

  std::optional<ParseOpHook> getParseOperationHook(llvm::StringRef) const override {
    return ParseOpHook(advise);
  }

private:
  static mlir::ParseResult advise(mlir::OpAsmParser &parser, mlir::OperationState &state) {
    auto *self = static_cast<const OpaqueDialect *>(state.name.getDialect());
    return parser.emitError(parser.getNameLoc(), self->advice);
  }

  const char *advice;
};

mlir::DynamicOpDefinition *definitionOf(MlirContext context, MlirStringRef op) {
  void *impl = mlir::OperationName(unwrap(op), unwrap(context)).getAsOpaquePointer();
  return static_cast<mlir::DynamicOpDefinition *>(static_cast<mlir::OperationName::Impl *>(impl));
}

} // namespace

void rd_shim_register_dialect(MlirDialectRegistry registry, const char *name,
                              bool (*load)(MlirContext)) {
  unwrap(registry)->insert(mlir::TypeID::get<void>(), name, [=](mlir::MLIRContext *context) {
    return load(wrap(context)) ? context->getLoadedDialect(name) : nullptr;
  });
}

void rd_shim_register_opaque_dialect(MlirDialectRegistry registry, const char *name,
                                     const char *advice) {
  if (unwrap(registry)->getDialectAllocator(name))
    return;
  unwrap(registry)->insert(mlir::TypeID::get<void>(), name, [=](mlir::MLIRContext *context) {
    return context->getOrLoadDialect(name, mlir::TypeID::get<void>(), [=] {
      return std::make_unique<OpaqueDialect>(name, context, advice);
    });
  });
}

void rd_shim_demand_generic_form(MlirContext context, MlirStringRef op) {
  definitionOf(context, op)->setParseFn([](mlir::OpAsmParser &parser, mlir::OperationState &state) {
    return mlir::ParseResult(parser.emitError(parser.getNameLoc())
                             << "must be written in the generic form, with its name in quotes: \""
                             << state.name << "\"(%operand) : (type) -> type");
  });
}

void rd_shim_drop_constraints(MlirContext context, MlirStringRef op) {
  definitionOf(context, op)->setVerifyFn([](mlir::Operation *) { return mlir::success(); });
}
