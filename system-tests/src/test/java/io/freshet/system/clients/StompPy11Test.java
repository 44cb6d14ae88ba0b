package io.freshet.system.clients;

class StompPy11Test extends StompPyContract {
  @Override
  String version() {
    return "1.1";
  }
}
