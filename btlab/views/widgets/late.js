// anywidget gives up on a widget whose script takes over 2 s to load, as one can during Run All on a
// slow machine. It still renders that widget, but drops every message to it.

async function catchUp(model) {
  const widget = await model.widget_manager.get_model(model.get("own_id"));
  if (!widget.comm_live) return;
  try {
    await widget._handle_comm_msg({ content: { data: {} } });
  } catch {
    // Hand the messages to ipywidgets, whose class is the parent of anywidget's, and ask for what was missed.
    const { _handle_comm_msg: handle } = Object.getPrototypeOf(Object.getPrototypeOf(widget));
    await new Promise((caughtUp) => {
      widget.comm.on_msg(async (message) => {
        await handle.call(widget, message);
        if (message.content.data.state?.own_id) caughtUp();
      });
      widget.comm.send({ method: "request_state" });
    });
  }
}

// Returns what a component's script exports. A front end that hides its widgets still gets to render.
export const evenIfLate = (render) => ({
  async render(props) {
    await catchUp(props.model).catch(console.warn);
    // By now anywidget has removed the listener that would add a class which was missed.
    props.el.classList.add(...(props.model.get("_dom_classes") ?? []));
    return render(props);
  },
});
