// What an operator does at the command line, done by a program. Link cerca::files and cerca::learn.
#include <cerca/experiments.h>
#include <cerca/files.h>
#include <cerca/keys.h>
#include <cerca/learning.h>
#include <cerca/report.h>

#include <iostream>

int main() {
  cerca::Engine engine =
      cerca::Engine::open(":memory:", {.log = true, .onnx_runtime = cerca::onnx_runtime()});

  const cerca::files::FileReport file = cerca::files::import_file(engine,
                                                                  "id,name,lat,lon,category\n"
                                                                  "p1,El Tubo,3.4560,-76.5290,plomería\n"
                                                                  "p2,La Llave,3.4400,-76.5350,plomería\n");
  if (file.refusal) {
    std::cerr << file.refusal->what() << '\n';
    return 1;
  }
  std::cout << "The app's key has the id " << create_key(engine, cerca::Role::search, "app").key.id()
            << ".\n";

  start_experiment(engine,
                   {.name = "wider", .variants = {{{"control", "{}"}, {"wide", R"({"radius_km": 9})"}}}});
  const cerca::SearchResponse page = engine.search({.near = {3.4516, -76.5320}, .user_id = "u1"});
  const cerca::Event contact{cerca::Event::Type::contact, page.results.at(0).id, page.search_id};
  engine.record({&contact, 1});

  std::cout << "The experiment is " << evaluate_experiment(engine, "wider").verdict << ".\n"
            << "Searches with a contact: " << make_report(engine, {}).total.searches.reached[2] << ".\n"
            << "Training says: " << train(engine).verdict << ".\n";
  cerca::files::export_log(engine, cerca::files::LogFormat::csv, std::cout);
}
