// Real servers under their usual load, and a real build. Each lives in its test's folder.
#include <absl/strings/str_replace.h>
#include <glob.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "support/catch.h"
#include "support/product.h"

namespace sampler::test {
namespace {

const char* const kNginx = "/usr/sbin/nginx";
const char* const kNginxConfiguration = R"(user nobody nogroup;
daemon off;
worker_processes 2;
pid nginx.pid;
error_log stderr;
events {}
http {
  access_log off;
  client_body_temp_path spool;
  proxy_temp_path spool;
  fastcgi_temp_path spool;
  uwsgi_temp_path spool;
  scgi_temp_path spool;
  gzip on;
  gzip_comp_level 9;
  server {
    listen 127.0.0.1:PORT reuseport;
    root .;
  }
})";

std::string FreeLoopbackPort() {
  const int probe = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  REQUIRE(bind(probe, reinterpret_cast<sockaddr*>(&address), size) == 0);
  getsockname(probe, reinterpret_cast<sockaddr*>(&address), &size);
  close(probe);
  return std::to_string(ntohs(address.sin_port));
}

// Empty if there is none.
std::string PostgresFolder() {
  glob_t found{};
  glob("/usr/lib/postgresql/*/bin/initdb", 0, nullptr, &found);
  const std::filesystem::path initdb = found.gl_pathc > 0 ? found.gl_pathv[0] : "";
  globfree(&found);
  return initdb.parent_path();
}

// Returns the report. `result` is of the tree's first process.
View CheckAddsUp(const TempFolder& folder, const Result& result) {
  const View report = SamplerView({"report", folder.path()});
  CHECK(report.summary.Number("cpu_s") + report.summary.Number("sampler_cpu_s") ==
        Approx(result.cpu_s).epsilon(0.02).margin(0.015));
  return report;
}

TEST_CASE("nginx's workers, which run as nobody, are in its profile and in a window") {
  if (geteuid() != 0) return Skip("Only root can drop its user");
  if (access(kNginx, X_OK) != 0) return Skip("nginx is not installed");
  const TempFolder folder;
  REQUIRE(chmod(folder.path().c_str(), S_IRWXU | S_IXGRP | S_IXOTH) == 0);
  const std::string port = FreeLoopbackPort();
  folder.Write("nginx.conf", absl::StrReplaceAll(kNginxConfiguration, {{"PORT", port}}));
  std::string page;
  for (int word = 0; word < 20000; ++word) page += std::to_string(word * word % 4999) + " ";
  std::filesystem::permissions(folder.Write("index.html", page),
                               std::filesystem::perms::others_read,
                               std::filesystem::perm_options::add);
  Child nginx({kNginx, "-p", folder.path(), "-c", "nginx.conf", "-e", "stderr"},
              Preloaded({.folder = folder.path()}));
  // The pid is written once the port is nginx's own.
  REQUIRE(Eventually([&] { return !folder.Find("nginx.pid").empty(); }));

  Child wrk({"wrk", "-t1", "-c8", "-d3s", "-H", "Accept-Encoding: gzip",
             "http://127.0.0.1:" + port + "/"});
  const TempFolder elsewhere;
  const View window = SamplerView({"record", std::to_string(nginx.pid()), "--for", "1.5s"},
                                  {.folder = elsewhere.path()});
  CHECK(window.summary.Number("processes") == 3);
  CHECK(window.summary.Number("wall_s") == Approx(1.5).margin(0.2));
  CHECK(window.Find("name", "deflate").Number("total_pct") > 50);
  CHECK_THAT(wrk.Wait().out, HasText("Requests/sec") && !HasText("Non-2xx"));

  nginx.Signal(SIGQUIT);
  CHECK(CheckAddsUp(folder, nginx.Wait()).Find("name", "deflate").Number("total_pct") > 50);
  const View workers =
      SamplerView({"report", "--by", "process", "--process", "nginx: worker*", folder.path()});
  CHECK(workers.Sum("processes") == 2);
  CHECK(SamplerView({"report", "--measure", "wall", "--process", "nginx: worker*", folder.path()})
            .summary.Number("unsampled_pct") < 20);
}

struct Database {
  Result Tool(Arguments command) const {
    command[0] = programs + "/" + command[0];
    return Run(command, options);
  }
  bool Create() {
    if (programs.empty()) return false;
    REQUIRE(Tool({"initdb", "--no-sync", "--auth=trust", "--locale=C"}).exit_code == 0);
    folder.Write(
        "data/postgresql.conf",
        "listen_addresses = ''\nfsync = off\nunix_socket_directories = '" + folder.path() + "'\n");
    return true;
  }

  TempFolder folder;
  std::string programs = PostgresFolder();
  RunOptions options{
      .folder = folder.path(),
      .env = {{"PGDATA", folder / "data"}, {"PGHOST", folder.path()}, {"PGDATABASE", "postgres"}},
      .unprivileged = true};
};

TEST_CASE_METHOD(Database, "PostgreSQL adds up, in a window too, and is followed out of pg_ctl") {
  if (!Create()) return Skip("PostgreSQL is not installed");
  Child server({programs + "/postgres"}, [&] {
    RunOptions preloaded = Preloaded(options);
    preloaded.env["SAMPLER_OUTPUT"] = folder.path();
    return preloaded;
  }());
  REQUIRE(Eventually([&] { return Tool({"pg_isready"}).exit_code == 0; }));
  REQUIRE(Tool({"pgbench", "--initialize"}).exit_code == 0);

  // Each transaction has a process of its own, so all are born in the window.
  Child load({programs + "/pgbench", "--connect", "--client=2", "--time=3"}, options);
  const TempFolder elsewhere;
  const View window = SamplerView({"record", std::to_string(server.pid()), "--for", "1.5s"},
                                  {.folder = elsewhere.path(), .unprivileged = true});
  CHECK(window.summary.Number("processes") > 10);
  CHECK(window.Find("name", "PostgresMain").Number("total_s") > 0);
  CHECK(load.Wait().exit_code == 0);
  CHECK(Tool({"pgbench", "--client=2", "--time=2"}).exit_code == 0);
  server.Signal(SIGINT);
  CHECK(CheckAddsUp(folder, server.Wait()).Has("name", "standard_ExecutorRun"));
  CHECK_THAT(Sampler({"processes", "--tree", folder.path()}).out, HasText("postgres [local]"));

  const RunOptions there{.folder = elsewhere.path(), .env = options.env, .unprivileged = true};
  const Result started = Sampler({"run", programs + "/pg_ctl", "start", "--log=log"}, there);
  Tool({"pgbench", "--time=1"});
  CHECK(Tool({"pg_ctl", "stop"}).exit_code == 0);
  CHECK_THAT(started.err, HasText("still running"));
  CHECK_THAT(Sampler({"report", "--by", "process"}, there).out, HasText("postgres [local]"));
}

TEST_CASE("make -j2 of this project's own base library adds up, compiler by compiler") {
  const TempFolder folder;
  folder.Write("Makefile", "VPATH = " + SourcePath("lib/base") + "\nCXXFLAGS = -std=c++20 -I" +
                               SourcePath("lib") +
                               "\nbase.a: values.o near_names.o\n\tar rc $@ $^\n");
  const Result plain = Run({"make", "-j2"}, Preloaded({.folder = folder.path()}));
  REQUIRE(plain.exit_code == 0);
  CheckAddsUp(folder, plain);

  const TempFolder again;
  REQUIRE(Sampler({"run", "make", "-j2", "-f", folder / "Makefile"}, {.folder = again.path()})
              .exit_code == 0);
  for (const char* program : {"g++", "cc1plus", "*as"}) {
    CHECK(SamplerView({"processes", "--process", program, again.path()})
              .summary.Number("processes") == 2);
  }
  CHECK(SamplerView({"report", "--by", "process", again.path()}).rows.at(0).Text("program") ==
        "cc1plus");
}

}  // namespace
}  // namespace sampler::test
