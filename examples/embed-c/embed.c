/*===- embed.c - The pipeline through the C API ---------------------------===*\
|*
|* embed-c TARGET IN.mlir
|*
|* Prints the module with its 2:4 matmuls replaced by calls into libsparselt.so.
|*
\*===----------------------------------------------------------------------===*/

#include <sparselt-c/Passes.h>
#include <stdio.h>

static void print(MlirStringRef text, void *file) {
  fwrite(text.data, 1, text.length, file);
}

int main(int argc, char **argv) {
  if (argc != 3) {
    fprintf(stderr, "Usage: embed-c TARGET IN.mlir\n");
    return 2;
  }
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  mlirSparseLtRegisterDialects(registry);
  MlirContext context =
      mlirContextCreateWithRegistry(registry, /*threadingEnabled=*/false);
  mlirDialectRegistryDestroy(registry);

  MlirPassManager passes = mlirPassManagerCreate(context);
  mlirSparseLtBuildPipeline(mlirPassManagerGetAsOpPassManager(passes),
                            mlirStringRefCreateFromCString(argv[1]),
                            MlirSparseLtStageCalls);

  bool isCompiled = false;
  MlirModule module = mlirModuleCreateParseFromFile(
      context, mlirStringRefCreateFromCString(argv[2]));
  if (!mlirModuleIsNull(module)) {
    MlirOperation root = mlirModuleGetOperation(module);
    isCompiled =
        mlirLogicalResultIsSuccess(mlirPassManagerRunOnOp(passes, root));
    if (isCompiled)
      mlirOperationPrint(root, print, stdout);
    mlirModuleDestroy(module);
  }
  mlirPassManagerDestroy(passes);
  mlirContextDestroy(context);
  return isCompiled ? 0 : 1;
}
