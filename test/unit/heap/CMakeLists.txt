sampler_test(DEPENDS sampler_runtime_recording)
# The gates call up into probes/hit.
target_link_options(unit_heap PRIVATE LINKER:--undefined=sampler_on_entry)
