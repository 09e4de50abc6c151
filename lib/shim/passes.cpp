#include "shim/passes.h"

#include <cstdio>
#include <mlir/CAPI/IR.h>
#include <mlir/CAPI/Pass.h>
#include <mlir/Pass/Pass.h>
#include <mlir/Pass/PassRegistry.h>

namespace {

using Reporter = llvm::function_ref<mlir::LogicalResult(const llvm::Twine &)>;
using TextOption = mlir::detail::PassOptions::Option<std::string>;

// `owner` is a pass, or the options of a pipeline.
template <typename Option, typename Owner>
std::vector<std::unique_ptr<Option>> declareOptions(Owner &owner, const rd_shim_option *option) {
  std::vector<std::unique_ptr<Option>> declared;
  for (; option && option->name; option++)
    declared.push_back(std::make_unique<Option>(owner, option->name, llvm::cl::desc(option->help),
                                                llvm::cl::init(option->default_value),
                                                llvm::cl::ValueOptional));
  return declared;
}

class CallbackPass : public mlir::Pass {
public:
  explicit CallbackPass(const rd_shim_pass &pass, std::shared_ptr<void> state = nullptr)
      : Pass(mlir::TypeID::getFromOpaquePointer(pass.data)), pass(pass), state(std::move(state)),
        options(declareOptions<Option<std::string>>(*this, pass.options)) {}

  llvm::StringRef getName() const override {
    return pass.name;
  }
  llvm::StringRef getArgument() const override {
    return pass.name;
  }
  llvm::StringRef getDescription() const override {
    return pass.summary;
  }

  mlir::LogicalResult initializeOptions(llvm::StringRef text, Reporter report) override {
    auto reportByName = [&](const llvm::Twine &message) {
      return report(llvm::Twine(pass.name) + ": " + llvm::StringRef(message.str()).rtrim());
    };
    if (mlir::failed(Pass::initializeOptions(text, reportByName)))
      return mlir::failure();
    std::vector<const char *> values;
    values.reserve(options.size());
    for (const auto &option : options)
      values.push_back(option->c_str());
    void *configured = nullptr;
    redist_error error;
    if (pass.configure(pass.data, values.data(), &configured, &error) != REDIST_OK)
      return reportByName(error.message);
    state.reset(configured, pass.release);
    return mlir::success();
  }

private:
  bool canScheduleOn(mlir::RegisteredOperationName) const override {
    return true;
  }
  std::unique_ptr<Pass> clonePass() const override {
    return std::make_unique<CallbackPass>(pass, state);
  }
  mlir::LogicalResult initialize(mlir::MLIRContext *context) override {
    return mlir::success(pass.initialize(wrap(context)));
  }
  void runOnOperation() override {
    if (!pass.run(wrap(getOperation()), state.get()))
      signalPassFailure();
  }

  rd_shim_pass pass;
  std::shared_ptr<void> state;
  std::vector<std::unique_ptr<Option<std::string>>> options;
};

// What a flag that names passes holds for each. MLIR 22 keeps this type to PassRegistry.cpp.
struct NamedPass {
  const mlir::PassRegistryEntry *entry;
  llvm::StringRef options;
};

} // namespace

// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): LLVM finds these by name.
template <> struct llvm::cl::OptionValue<NamedPass> final : OptionValueBase<NamedPass, true> {
  OptionValue(const NamedPass &value = {}) : value(value) {}
  bool hasValue() const {
    return true;
  }
  const NamedPass &getValue() const {
    return value;
  }
  NamedPass value;
};
// NOLINTEND(bugprone-derived-method-shadowing-base-method)

redist_status rd_shim_add_pass(MlirOpPassManager manager, const rd_shim_pass *pass,
                               const char *options, redist_error *error) {
  std::unique_ptr<mlir::Pass> created = std::make_unique<CallbackPass>(*pass);
  auto report = [=](const llvm::Twine &message) {
    if (error) {
      *error = {REDIST_INVALID, -1, {}};
      std::snprintf(error->message, sizeof error->message, "%s", message.str().c_str());
    }
    return mlir::failure();
  };
  if (mlir::failed(created->initializeOptions(options, report)))
    return REDIST_INVALID;
  if (manager.ptr)
    unwrap(manager)->addPass(std::move(created));
  return REDIST_OK;
}

void rd_shim_register_pass(const rd_shim_pass *pass) {
  if (!mlir::PassInfo::lookup(pass->name))
    mlir::registerPass([copy = *pass] { return std::make_unique<CallbackPass>(copy); });
}

void rd_shim_register_pipeline(const rd_shim_pass *pipeline, rd_pass_adder *add) {
  const char *name = pipeline->name;
  if (mlir::PassPipelineInfo::lookup(name))
    return;
  auto build = [=](mlir::OpPassManager &manager, llvm::StringRef options, Reporter report) {
    redist_error error;
    if (add(wrap(&manager), name, options.str().c_str(), &error) != REDIST_OK)
      return report(error.message);
    return mlir::success();
  };
  auto describe = [list = pipeline->options](auto print) {
    mlir::detail::PassOptions options;
    auto declared = declareOptions<TextOption>(options, list);
    print(options);
  };
  mlir::registerPassPipeline(name, pipeline->summary, build, describe);
}

void rd_shim_offer_to_print_flags(const char *name) {
  const mlir::PassInfo *pass = mlir::PassInfo::lookup(name);
  for (const char *flag : {"mlir-print-ir-before", "mlir-print-ir-after"}) {
    auto *list =
        static_cast<llvm::cl::list<NamedPass> *>(llvm::cl::getRegisteredOptions().lookup(flag));
    if (pass && list && list->getParser().findOption(name) == list->getParser().getNumOptions())
      list->getParser().addLiteralOption(name, NamedPass{pass, {}}, pass->getPassDescription());
  }
}
