/* own-pass-manager FILE OPTIONS: runs CSE, the pipeline and redist-verify, and prints the result.
 * It has a rule for a function called `scale`. */
#include <mlir-c/RegisterEverything.h>
#include <mlir-c/Transforms.h>
#include <redist/passes.h>
#include <stdio.h>

static void print(MlirStringRef text, void *file) {
  fwrite(text.data, 1, text.length, file);
}

static bool add_passes(MlirOpPassManager passes, const char *options) {
  mlirOpPassManagerAddOwnedPass(passes, mlirCreateTransformsCSE());
  redist_error error;
  if (redist_passes_add_rule(passes, "scale", "ij, j -> ij", &error) != REDIST_OK ||
      redist_passes_add(passes, "redist-pipeline", options, &error) != REDIST_OK) {
    fprintf(stderr, "refused: %s\n", error.message);
    return false;
  }
  redist_passes_register();
  return mlirLogicalResultIsSuccess(mlirOpPassManagerAddPipeline(
      passes, mlirStringRefCreateFromCString("redist-verify"), print, stderr));
}

static bool compile(MlirContext context, const char *path, const char *options) {
  MlirModule module = mlirModuleCreateParseFromFile(context, mlirStringRefCreateFromCString(path));
  if (mlirModuleIsNull(module))
    return false;
  MlirOperation op = mlirModuleGetOperation(module);
  MlirPassManager manager = mlirPassManagerCreate(context);
  bool compiled = add_passes(mlirPassManagerGetAsOpPassManager(manager), options) &&
                  mlirLogicalResultIsSuccess(mlirPassManagerRunOnOp(manager, op));
  if (compiled)
    mlirOperationPrint(op, print, stdout);
  mlirPassManagerDestroy(manager);
  mlirModuleDestroy(module);
  return compiled;
}

int main(int argc, char **argv) {
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  mlirRegisterAllDialects(registry);
  MlirContext context = mlirContextCreateWithRegistry(registry, true);
  mlirDialectRegistryDestroy(registry);
  bool compiled = argc == 3 && redist_dialect_load(context, NULL) == REDIST_OK &&
                  compile(context, argv[1], argv[2]);
  mlirContextDestroy(context);
  return !compiled;
}
