//===- Link.cpp - Linking an AMD code object in process -------------------===//

#include "Target/Link.h"

#include "lld/Common/Driver.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/raw_ostream.h"

#include <fcntl.h>
#include <mutex>
#include <sys/mman.h>
#include <thread>
#include <unistd.h>

LLD_HAS_DRIVER(elf)

using namespace llvm;

// LLD begins by resetting every command-line option of the LLVM that it shares
// with its host. Whatever links this file has that call redirected here, by the
// linker's --wrap, and it goes on unless the link is ours.
static thread_local bool isLinking = false;

void resetOptions() asm("__real__ZN4llvm2cl25ResetAllOptionOccurrencesEv");
void guardOptions() asm("__wrap__ZN4llvm2cl25ResetAllOptionOccurrencesEv");
void guardOptions() {
  if (!isLinking)
    resetOptions();
}

static lld::Result runLld(ArrayRef<const char *> arguments, raw_ostream &log) {
  static std::mutex globalStateOfLld;
  std::lock_guard lock(globalStateOfLld);
  SaveAndRestore linking(isLinking, true);
  SaveAndRestore threads(parallel::strategy);
  return lld::lldMain(arguments, log, log, {{lld::Gnu, &lld::elf::link}});
}

static std::string getPath(int descriptor) {
  return "/proc/self/fd/" + std::to_string(descriptor);
}

Expected<std::string> sparselt::linkCodeObject(StringRef object) {
  int input = memfd_create("sparselt", MFD_CLOEXEC);
  if (input < 0)
    return errorCodeToError(errnoAsErrorCode());
  scope_exit closeInput([&] { close(input); });
  if (write(input, object.data(), object.size()) != ssize_t(object.size()))
    return errorCodeToError(errnoAsErrorCode());

  // LLD replaces a regular output file by renaming, so the output is a pipe.
  int output[2];
  if (pipe2(output, O_CLOEXEC) != 0)
    return errorCodeToError(errnoAsErrorCode());
  SmallVector<char> linked;
  std::error_code readError;
  std::thread reader([&] {
    readError =
        errorToErrorCode(sys::fs::readNativeFileToEOF(output[0], linked));
    close(output[0]);
  });

  std::string from = getPath(input), to = getPath(output[1]), messages;
  raw_string_ostream log(messages);
  const char *arguments[] = {"ld.lld",
                             "-shared",
                             "--no-undefined",
                             "--threads=1",
                             "--no-mmap-output-file",
                             from.c_str(),
                             "-o",
                             to.c_str()};
  lld::Result result = runLld(arguments, log);
  close(output[1]);
  reader.join();
  if (result.retCode != 0)
    return createStringError(messages);
  if (readError)
    return errorCodeToError(readError);
  return std::string(linked.begin(), linked.end());
}
