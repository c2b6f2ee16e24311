#include "cli/command.h"

int main(int argc, char** argv) { return sampler::RunCommandLine(argc, argv); }
