//===- sparselt-sim.cpp - Runs a command on a simulated AMD GPU -----------===//

#include "Support/Settings.h"
#include "Support/Target.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

#include <csignal>
#include <cstring>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace sparselt::sim;
using namespace llvm;

static cl::OptionCategory category("Simulator options");
static cl::opt<std::string> arch("arch",
                                 cl::desc("gfx942, gfx950, gfx1200 or gfx1201"),
                                 cl::value_desc("name"), cl::Required,
                                 cl::cat(category));
static cl::opt<int> devices("devices", cl::desc("How many devices there are"),
                            cl::init(1), cl::cat(category));
static cl::opt<std::string>
    waveOrder("wave-order", cl::desc("forward, reverse, interleaved or random"),
              cl::value_desc("order"), cl::init("forward"), cl::cat(category));
static cl::opt<std::string>
    counts("counts", cl::desc("Append a line of JSON per launch to this file"),
           cl::value_desc("file"), cl::cat(category));
static cl::opt<bool>
    noScratch("no-scratch",
              cl::desc("Fault on a kernel that has scratch memory"),
              cl::cat(category));
static cl::list<std::string> command(cl::Positional,
                                     cl::desc("-- COMMAND [ARGUMENT...]"),
                                     cl::OneOrMore);

static int fail(const Twine &message, int status = 1) {
  WithColor::error(errs(), "sparselt-sim") << message << "\n";
  return status;
}

static std::error_code checkWritable(StringRef path) {
  std::error_code error;
  raw_fd_ostream file(path, error, sys::fs::OF_Append);
  return error;
}

/// Returns the status as a shell would. The child dies with the launcher, so
/// that a timeout which kills this process leaves nothing running.
static int runCommand() {
  std::vector<char *> arguments;
  for (std::string &argument : command)
    arguments.push_back(argument.data());
  arguments.push_back(nullptr);

  pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    execvp(arguments.front(), arguments.data());
    _exit(fail("cannot run '" + command.front() + "': " + std::strerror(errno),
               127));
  }
  int status;
  if (child < 0 || waitpid(child, &status, 0) < 0)
    return fail(std::strerror(errno));
  if (WIFSIGNALED(status))
    return fail(command.front() + ": " + strsignal(WTERMSIG(status)),
                128 + WTERMSIG(status));
  return WEXITSTATUS(status);
}

int main(int argc, char **argv) {
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(
      argc, argv,
      "Runs a command with a simulated AMD GPU as its HIP runtime.\n");
  if (!findTarget(arch))
    return fail("unknown architecture '" + arch + "'; expected " +
                arch.HelpStr);
  if (!parseWaveOrder(waveOrder))
    return fail("unknown wave order '" + waveOrder + "'; expected " +
                waveOrder.HelpStr);
  if (devices < 1 || devices > maxDevices)
    return fail("--devices must be between 1 and " + Twine(maxDevices));

  SmallString<128> libraries(sys::fs::getMainExecutable(argv[0], &category));
  sys::path::append(libraries, "..", "..", "lib", "sparselt-sim");
  sys::path::remove_dots(libraries, /*remove_dot_dot=*/true);
  if (!sys::fs::exists(libraries + "/libamdhip64.so"))
    return fail("cannot find libamdhip64.so in " + libraries);
  if (const char *others = std::getenv("LD_LIBRARY_PATH"); others && *others)
    libraries.append({":", others});

  // Absolute, because the command may change its directory.
  SmallString<128> countsPath(counts);
  if (!counts.empty()) {
    std::error_code error = sys::fs::make_absolute(countsPath);
    if (!error)
      error = checkWritable(countsPath);
    if (error)
      return fail("cannot write '" + counts + "': " + error.message());
  }

  SmallString<128> faultLog;
  if (std::error_code error =
          sys::fs::createTemporaryFile("sparselt-sim", "faults", faultLog))
    return fail("cannot create a temporary file: " + error.message());
  FileRemover remover(faultLog);

  setenv("LD_LIBRARY_PATH", libraries.c_str(), 1);
  setenv(archVariable, arch.c_str(), 1);
  setenv(devicesVariable, std::to_string(devices).c_str(), 1);
  setenv(waveOrderVariable, waveOrder.c_str(), 1);
  setenv(noScratchVariable, noScratch ? "1" : "", 1);
  setenv(countsVariable, countsPath.c_str(), 1);
  setenv(faultLogVariable, faultLog.c_str(), 1);

  int status = runCommand();
  uint64_t logBytes = 0;
  if (status == 0 && !sys::fs::file_size(faultLog, logBytes) && logBytes != 0)
    return fail("a kernel faulted");
  return status;
}
