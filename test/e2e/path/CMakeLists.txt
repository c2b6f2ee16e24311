sampler_test_program(path_ping_pong SOURCES ping_pong.c)
sampler_test_program(path_lock_queue SOURCES lock_queue.c)
sampler_test_program(path_fork_join SOURCES fork_join.c FLAGS -O2 -g -fopenmp)
sampler_test_program(path_plugin SOURCES fork_join.c
                     FLAGS -O2 -g -fopenmp -shared -fPIC -Dmain=run_plugin)
sampler_test_program(path_loader SOURCES loader.c)
sampler_test_program(path_stages SOURCES stages.c)
sampler_test_program(path_job SOURCES job.c)
sampler_test_program(path_slow_server SOURCES slow_server.c)
sampler_test(PROGRAMS path_ping_pong path_lock_queue path_fork_join path_plugin path_loader
                      path_stages path_job path_slow_server)
