find_package(Threads REQUIRED)
sampler_folder_library(sampler_doctor DEPENDS sampler_launch sampler_control Threads::Threads rt)

# The patient's functions keep their names in a stripped executable.
target_link_options(sampler_doctor INTERFACE LINKER:--export-dynamic-symbol=sampler_patient_*)
