sampler_test(DEPENDS sampler_runtime_probes_hit)
# The gates call up into probes/hit.
target_link_options(unit_patch PRIVATE LINKER:--undefined=sampler_on_entry)
