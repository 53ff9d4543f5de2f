declare module "virtual:worker-source" {
  const source: string;
  export default source;
}
