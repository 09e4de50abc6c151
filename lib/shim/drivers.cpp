#include "shim/drivers.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/thread.h>
#include <mlir/AsmParser/AsmParser.h>
#include <mlir/AsmParser/AsmParserState.h>
#include <mlir/Bytecode/BytecodeReader.h>
#include <mlir/CAPI/IR.h>
#include <mlir/CAPI/Support.h>
#include <mlir/Parser/Parser.h>
#include <mlir/Pass/PassInstrumentation.h>
#include <mlir/Pass/PassManager.h>
#include <mlir/Tools/mlir-opt/MlirOptMain.h>

namespace {

std::unique_ptr<llvm::MemoryBuffer> bufferOf(rd_source source) {
  return llvm::MemoryBuffer::getMemBuffer(unwrap(source.bytes), source.name);
}

bool lacksPosition(mlir::Operation *op) {
  return !op->getLoc()->findInstanceOf<mlir::FileLineColRange>();
}

std::vector<mlir::Operation *> opsInside(mlir::Operation *root) {
  std::vector<mlir::Operation *> ops;
  root->getRegion(0).walk([&](mlir::Operation *op) { ops.push_back(op); });
  return ops;
}

// Debug info replaces an op's place in the file, and JAX's is often a bare name. Such ops get
// their place back from a second parse, which records it.
void restorePositions(mlir::Operation *module, rd_source source) {
  if (!unwrap(source.bytes).contains("loc(") || mlir::isBytecode(*bufferOf(source)) ||
      module->getNumRegions() != 1)
    return;
  std::vector<mlir::Operation *> ops = opsInside(module);
  if (llvm::none_of(ops, lacksPosition))
    return;
  mlir::MLIRContext *context = module->getContext();
  mlir::ScopedDiagnosticHandler silence(context, [](mlir::Diagnostic &) {});
  llvm::SourceMgr text;
  text.AddNewSourceBuffer(bufferOf(source), {});
  mlir::Block block;
  mlir::AsmParserState state;
  if (mlir::failed(
          mlir::parseAsmSourceFile(text, &block, mlir::ParserConfig(context, false), &state)))
    return;
  std::vector<mlir::Operation *> twins;
  block.walk([&](mlir::Operation *op) { twins.push_back(op); });
  if (llvm::hasSingleElement(block) && llvm::isa<mlir::ModuleOp>(block.front()))
    twins.pop_back();
  if (twins.size() != ops.size())
    return;
  for (auto [op, twin] : llvm::zip(ops, twins)) {
    const auto *definition = state.getOpDef(twin);
    if (!definition || !lacksPosition(op))
      continue;
    auto [line, column] = text.getLineAndColumn(definition->loc.Start);
    mlir::Location place = mlir::FileLineColLoc::get(context, source.name, line, column);
    auto named = llvm::dyn_cast<mlir::NameLoc>(op->getLoc());
    op->setLoc(named ? mlir::NameLoc::get(named.getName(), place) : place);
  }
}

struct PositionRestorer : mlir::PassInstrumentation {
  explicit PositionRestorer(rd_source source) : source(source) {}
  void runBeforePass(mlir::Pass *, mlir::Operation *op) override {
    if (!std::exchange(done, true))
      restorePositions(op, source);
  }
  rd_source source;
  bool done = false;
};

} // namespace

bool rd_shim_opt_main(int argc, char **argv, const char *title, const char *version,
                      MlirDialectRegistry registry, rd_shim_files files) {
  llvm::cl::SetVersionPrinter([=](llvm::raw_ostream &out) { out << version << '\n'; });
  auto [input, output] = mlir::registerAndParseCLIOptions(argc, argv, title, *unwrap(registry));
  const auto asked = mlir::MlirOptMainConfig::createFromCLOptions();
  if (asked.shouldShowDialects() || asked.shouldListPasses())
    return mlir::succeeded(mlir::MlirOptMain(argc, argv, input, output, *unwrap(registry)));

  rd_source source;
  if (!files.read(files.data, input.c_str(), &source))
    return false;
  mlir::MlirOptMainConfig config = asked;
  config.allowUnregisteredDialects(true).setPassPipelineSetupFn([&](mlir::PassManager &manager) {
    if (asked.inputSplitMarker().empty())
      manager.addInstrumentation(std::make_unique<PositionRestorer>(source));
    return asked.setupPassPipeline(manager);
  });
  std::string result;
  llvm::raw_string_ostream stream(result);
  bool succeeded =
      mlir::succeeded(mlir::MlirOptMain(stream, bufferOf(source), *unwrap(registry), config));
  return (succeeded || output == "-") &&
         files.write(files.data, output.c_str(), wrap(llvm::StringRef(result))) && succeeded;
}

bool rd_shim_with_module(MlirDialectRegistry registry, rd_source source,
                         bool (*use)(MlirModule module, void *data), void *data) {
  mlir::MLIRContext context(*unwrap(registry), mlir::MLIRContext::Threading::DISABLED);
  context.allowUnregisteredDialects();
  context.printOpOnDiagnostic(false);
  llvm::SourceMgr text;
  text.AddNewSourceBuffer(bufferOf(source), {});
  mlir::SourceMgrDiagnosticHandler handler(text, &context);
  auto module = mlir::parseSourceFile<mlir::ModuleOp>(text, &context);
  if (!module)
    return false;
  restorePositions(*module, source);
  return use(wrap(*module), data);
}

static bool exceeds(mlir::Block &block, int limit) {
  for (mlir::Operation &op : block)
    for (mlir::Region &region : op.getRegions())
      if (limit == 0 ||
          llvm::any_of(region, [=](auto &inner) { return exceeds(inner, limit - 1); }))
        return true;
  return false;
}

bool rd_shim_regions_exceed(MlirDialectRegistry registry, rd_source bytecode, int limit) {
  bool tooDeep = false;
  // Reading and destroying recurse, and a region takes only a few bytes of the file.
  auto stackBytes =
      std::min<uint64_t>((8 << 20) + 64 * uint64_t{bytecode.bytes.length}, 4000U << 20);
  llvm::thread(std::optional<unsigned>(stackBytes), [&] {
    mlir::MLIRContext context(*unwrap(registry), mlir::MLIRContext::Threading::DISABLED);
    context.allowUnregisteredDialects();
    mlir::ScopedDiagnosticHandler silence(&context, [](mlir::Diagnostic &) {});
    mlir::Block block;
    tooDeep = mlir::succeeded(mlir::readBytecodeFile(*bufferOf(bytecode), &block,
                                                     mlir::ParserConfig(&context, false))) &&
              exceeds(block, limit);
  }).join();
  return tooDeep;
}
