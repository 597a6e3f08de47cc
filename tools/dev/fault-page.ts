import { randomUUID } from "node:crypto";
import { createServer, type Server } from "node:http";
import express from "express";
import { RELOAD_TAG, reloadRoutes } from "../../server/dev/reload.ts";

/** Stands in for a server that would not start, and shows why at every address. */
export function faultServer(fault: string): Server {
  const text = fault.replace(/[&<]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  const page = `<!doctype html>
    <html lang="en">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="color-scheme" content="light dark">
    <base href="/">
    <title>The server stopped · Roomwright</title>
    <style>
      body { max-width: 60rem; margin: 10vh auto; padding: 0 1rem; font: 1rem/1.45 system-ui }
      pre { padding: 1rem; border-left: 4px solid #d5463c; background: #8882; overflow: auto }
    </style>
    ${RELOAD_TAG}
    <h1>The server stopped</h1>
    <pre>${text}</pre>
    <p>Save a file to start it again. This page will follow.</p>`;
  const boot = randomUUID();
  const app = express().use(reloadRoutes(() => boot));
  return createServer(app.use((_request, response) => void response.status(503).send(page)));
}
