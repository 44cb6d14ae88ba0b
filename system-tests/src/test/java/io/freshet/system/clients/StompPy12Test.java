package io.freshet.system.clients;

class StompPy12Test extends StompPyContract {
  @Override
  String version() {
    return "1.2";
  }
}
