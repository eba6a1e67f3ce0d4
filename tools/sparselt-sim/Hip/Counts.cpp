//===- Counts.cpp - Counts as JSON, and sparselt-sim.h --------------------===//

#include "Hip/Runtime.h"

#include "llvm/Support/JSON.h"

using namespace sparselt::sim;

std::string sparselt::sim::formatCounts(const Launch &launch,
                                        const LaunchResult &result) {
  const sparseltSimCounts &counts = result.counts;
  const sparseltSimInstructionCounts &classes = counts.instructions;
  std::string line;
  llvm::raw_string_ostream stream(line);
  llvm::json::OStream json(stream);
  auto numbers =
      [&](std::initializer_list<std::pair<const char *, U64>> fields) {
        for (auto [name, value] : fields)
          json.attribute(name, value);
      };
  json.object([&] {
    json.attribute("kernel", launch.program->kernel.name);
    json.attribute("arch", StringRef(launch.program->target.name));
    json.attribute("grid", llvm::json::Array(launch.grid));
    json.attribute("block", llvm::json::Array(launch.block));
    numbers({{"workgroups", counts.workgroups},
             {"waves", counts.waves},
             {"totalInstructions", counts.totalInstructions}});
    json.attributeObject("instructions", [&] {
      numbers({{"matrix", classes.matrix},
               {"valu", classes.valu},
               {"accumulatorMove", classes.accumulatorMove},
               {"salu", classes.salu},
               {"scalarLoad", classes.scalarLoad},
               {"globalLoad", classes.globalLoad},
               {"globalStore", classes.globalStore},
               {"ldsRead", classes.ldsRead},
               {"ldsWrite", classes.ldsWrite},
               {"branch", classes.branch},
               {"wait", classes.wait},
               {"barrier", classes.barrier},
               {"nop", classes.nop},
               {"other", classes.other}});
    });
    numbers({{"globalBytesRead", counts.globalBytesRead},
             {"globalBytesWritten", counts.globalBytesWritten},
             {"ldsBytesRead", counts.ldsBytesRead},
             {"ldsBytesWritten", counts.ldsBytesWritten},
             {"ldsReadConflictCycles", counts.ldsReadConflictCycles},
             {"ldsWriteConflictCycles", counts.ldsWriteConflictCycles},
             {"loadsInFlight", counts.loadsInFlight},
             {"vgprs", counts.vgprs},
             {"agprs", counts.agprs},
             {"sgprs", counts.sgprs},
             {"ldsBytes", counts.ldsBytes},
             {"scratchBytes", counts.scratchBytes},
             {"codeBytes", counts.codeBytes}});
    if (result.fault)
      json.attribute("fault", StringRef(result.fault->kind.name));
  });
  return line;
}

int sparseltSimLastCounts(sparseltSimCounts *counts) {
  if (!counts || !thisThread().lastCounts)
    return -1;
  *counts = *thisThread().lastCounts;
  return 0;
}

const char *sparseltSimLastFault() {
  static thread_local std::string report;
  Runtime::call([](Runtime &runtime) {
    report = runtime.currentDevice().faultReport;
    return hipSuccess;
  });
  return report.c_str();
}

int sparseltSimSetWaveOrder(const char *order) {
  std::optional<WaveOrder> parsed = parseWaveOrder(order ? order : "");
  if (!parsed)
    return -1;
  hipError_t error = Runtime::call([&](Runtime &runtime) {
    runtime.waveOrder = *parsed;
    return hipSuccess;
  });
  return error ? -1 : 0;
}
